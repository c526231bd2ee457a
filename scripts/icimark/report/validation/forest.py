"""The forest plot of one signature and one measure: cohorts under their cancers, then therapies."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from icimark.config.titles import Titles
from icimark.report.figures.rows import Mark, forest_plot
from icimark.report.figures.style import BLACK
from icimark.report.figures.text import counts, interval_texts

_EFFECT = ["estimate", "low", "high"]
_MARKS = {True: Mark("Pooled", BLACK, "D"), False: Mark("One cohort")}
# For each measure: no effect, its name, and the label of its axis.
_AXES = {
    "auc": (0.5, "AUC", "Right: more response"),
    "odds_ratio": (1, "Odds ratio", "Right: more response"),
    "os_hazard_ratio": (1, "Hazard ratio", "Left: longer survival"),
    "pfs_hazard_ratio": (1, "Hazard ratio", "Left: later progression"),
}


def forest_rows(cohorts: pd.DataFrame, pooled: pd.DataFrame, titles: Titles) -> pd.DataFrame:
    """From the estimates of one signature and one measure."""
    cohorts, pooled = (
        t.sort_values("n", ascending=False, kind="stable") for t in (cohorts, pooled)
    )
    cohorts = cohorts.assign(label=cohorts["cohort"].map(titles.cohort), pooled=False)
    rows = pd.concat(_blocks(cohorts, pooled.assign(label=pooled["group"], pooled=True)))
    return rows[["heading", "label", "pooled", "n", *_EFFECT]]


def forest_figure(rows: pd.DataFrame, measure: str) -> Figure:
    null, name, axis_label = _AXES[measure]
    return forest_plot(
        rows["label"],
        rows[_EFFECT],
        null,
        axis_label,
        [_MARKS[pooled] for pooled in rows["pooled"]],
        columns={"n": counts(rows["n"]), f"{name}\n(95% interval)": interval_texts(rows[_EFFECT])},
        groups=rows["heading"],
        plot_width=65,
    ).figure


def _blocks(cohorts: pd.DataFrame, pooled: pd.DataFrame) -> Iterator[pd.DataFrame]:
    yield pooled[pooled["by"] == "overall"].assign(heading="", label="All cohorts")
    cancers, cancer_of = pooled[pooled["by"] == "cancer"], cohorts["cancer"].fillna("unknown")
    for cancer, row in cancers.groupby("group", sort=False):
        yield row.assign(heading=cancer, label="All its patients")
        yield cohorts[cancer_of == cancer].assign(heading=cancer)
    yield cohorts[~cancer_of.isin(cancers["group"])].assign(heading="Cohorts of several cancers")
    yield pooled[pooled["by"] == "therapy_class"].assign(heading="By therapy")
