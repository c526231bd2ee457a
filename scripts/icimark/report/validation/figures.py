"""The figures of one signature, each narrow enough for a phone and for half of a sheet of A4."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from icimark.analysis.groups import GROUP_NAMES
from icimark.config.titles import Titles
from icimark.report.figures.curves import kaplan_meier_plot, roc_plot
from icimark.report.figures.items import ReportItem, Tables
from icimark.report.figures.labels import ENDPOINTS
from icimark.report.figures.rows import box_plot
from icimark.report.figures.style import BLUE, GREY, GUIDE, VERMILION, key, new_plot
from icimark.report.figures.text import p_text
from icimark.report.validation.forest import forest_figure, forest_rows
from icimark.stats.ranks import five_numbers

_MOST_ROC_CURVES = 4
_ONE_SD = "for a score that is one standard deviation higher within its cohort"
_FORESTS = {
    "auc": (
        "Response: AUC",
        "The chance that a responder scores higher than a non-responder of the same cohort.",
    ),
    "odds_ratio": ("Response: odds ratio", f"The factor on the odds of response {_ONE_SD}."),
    "os_hazard_ratio": ("Overall survival", f"The factor on the rate of death {_ONE_SD}."),
    "pfs_hazard_ratio": (
        "Progression-free survival",
        f"The factor on the rate of progression or death {_ONE_SD}.",
    ),
}


def forests(tables: Tables) -> Iterator[ReportItem]:
    """`tables` has the rows of one signature, under the last part of each table's name."""
    for measure, (title, caption) in _FORESTS.items():
        cohorts, pooled = (
            table[(table["measure"] == measure) & table["estimate"].notna()]
            for table in (tables["cohorts"], tables["pooled"])
        )
        if len(overall := pooled[pooled["by"] == "overall"]):
            rows = forest_rows(cohorts, pooled, tables.titles)
            caption += _heterogeneity(overall.iloc[0])
            yield ReportItem(title, caption, rows, forest_figure(rows, measure))


def curves(row: Any, tables: Tables) -> Iterator[ReportItem]:
    """`row` is the signature's row of the summary, as a named tuple."""
    if len(tables["random"]):
        yield _against_random(row, tables["random"])
    if len(tables["scores"]):
        yield _scores_by_response(tables["scores"], tables.titles)
        yield _roc_curves(tables["roc"], tables["cohorts"], tables.titles)
    for endpoint, curve in tables["survival"].groupby("endpoint"):
        yield _survival_curves(endpoint, curve)


def _heterogeneity(overall: pd.Series) -> str:
    if overall["cohorts"] < 2 or pd.isna(overall["i_squared"]):
        return ""
    return (
        f" Of the spread between its {overall['cohorts']:.0f} cohorts, {overall['i_squared']:.0%} "
        "is more than chance would give (I²)."
    )


def _against_random(row: Any, bars: pd.DataFrame) -> ReportItem:
    figure, axes = new_plot(110)
    edges = [*bars["lead_from"], bars["lead_to"].iloc[-1]]
    axes.stairs(bars["count"], edges, fill=True, color=GREY, label="Random signatures")
    axes.axvline(bars["observed"].iloc[0], color=VERMILION, label="This signature")
    axes.axvline(0, **GUIDE)
    axes.set(xlabel="Responders' lead in score, in standard deviations", ylabel="Number")
    key(figure)
    caption = (
        f"{bars['count'].sum():,.0f} random sets with as many genes, as highly expressed, and "
        "allowing for how correlated its genes are. The p-value is the share that do as well"
        f"{', in either direction' if row.two_sided else ''}: {p_text(row.random_p)}."
    )
    return ReportItem("Against random signatures", caption, bars, figure)


def _scores_by_response(scores: pd.DataFrame, titles: Titles) -> ReportItem:
    colours = {"Non-responders": GREY, "Responders": BLUE}
    scores = scores.assign(
        response=scores["responded"].map(dict(zip((False, True), colours, strict=True))),
        size=scores.groupby("cohort")["score"].transform("size"),
    ).sort_values(["size", "cohort", "responded"], ascending=[False, True, True])
    boxes = five_numbers(scores, ["cohort", "response"], "score")
    titled = boxes.assign(cohort=boxes["cohort"].map(titles.cohort))
    figure, axes, _ = box_plot(titled, "cohort", "response", colours, plot_width=150)
    axes.set_xlabel("Score, in standard deviations")
    caption = "Scores are standardised within each cohort, and the largest cohort comes first."
    return ReportItem("Scores by response", caption, boxes, figure)


def _roc_curves(points: pd.DataFrame, cohorts: pd.DataFrame, titles: Titles) -> ReportItem:
    aucs = cohorts[(cohorts["measure"] == "auc") & cohorts["cohort"].isin(points["cohort"])]
    largest = aucs.nlargest(_MOST_ROC_CURVES, "n")
    curves = dict(iter(points.groupby("cohort")))
    names = {
        row.cohort: f"{titles.cohort(row.cohort)}: AUC {row.estimate:.2f}, n = {row.n:,.0f}"
        for row in largest.itertuples()
    }
    figure = roc_plot({name: curves[cohort] for cohort, name in names.items()})
    caption = (
        "For every cut-off of the score, the share of responders above it (sensitivity) against "
        "that of non-responders (1 − specificity). The diagonal is chance."
    )
    if len(aucs) > len(largest):
        caption += f" These are the {len(largest)} largest of {len(aucs)} cohorts."
    return ReportItem(
        "ROC curves", caption, points[points["cohort"].isin(largest["cohort"])], figure
    )


def _survival_curves(endpoint: str, curves: pd.DataFrame) -> ReportItem:
    low, high = GROUP_NAMES["median"]
    figure = kaplan_meier_plot(curves, {high: BLUE, low: VERMILION}, bands=False)
    caption = (
        "Kaplan-Meier curves of all cohorts together, each halved at its median score. The test is "
        "in the forest plot. Far to the right, few patients and only some cohorts remain."
    )
    return ReportItem(f"{ENDPOINTS[endpoint].capitalize()} by score", caption, curves, figure)
