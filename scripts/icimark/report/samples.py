"""The tables of samples.html, the one page that holds ids."""

import math
from collections.abc import Iterator

import pandas as pd

from icimark.report.figures.items import ReportItem
from icimark.report.findings.facts import Facts
from icimark.report.names import Names
from icimark.report.sections import FIRST_ROWS, PageItem, table_item

PAGE = "samples.html"
MOST_MODELS = 60  # in a table; scores.tsv has them all
_MOST_CALLS = 3
_FIRST_ROWS_OF_ALL = 1_200  # a browser takes a second to lay out so many
_FACTS = ["sample", "patient", "timepoint", "response"]


def score_tables(facts: Facts, names: Names) -> Iterator[PageItem]:
    """For each cohort, a row for each sample and a column for each model, the featured first."""
    run = facts.run
    models = facts.models.sort_values("featured", ascending=False, kind="stable")["model"]
    samples = dict(iter(run.table("samples").groupby("cohort")))
    scores = run.table("scores")
    rows = scores.groupby("cohort").indices
    first_rows = min(FIRST_ROWS, math.ceil(_FIRST_ROWS_OF_ALL / max(len(facts.cohorts), 1)))
    for cohort in facts.cohorts["cohort"]:
        own = scores.take(rows.get(cohort, []))
        scored = models[models.isin(own["model"].unique())]
        own = own[own["model"].isin(scored.head(MOST_MODELS))]
        table = samples[cohort][_FACTS].join(_wide(own, scored, names), on="sample")
        caption = "A higher score speaks for response. An empty cell has no score."
        if len(scored) > MOST_MODELS:
            caption += f" These are {MOST_MODELS} of {len(scored):,} models; scores.tsv has all."
        folded = len(facts.cohorts) > 1 and cohort not in run.own_cohorts
        item = ReportItem(run.names.title("cohort", cohort), caption, table, detail=folded)
        simulated = run.config.simulated
        yield table_item(
            f"scores-{cohort}", item, "scores.tsv", names, simulated, table.shape[1], first_rows
        )


def _wide(scores: pd.DataFrame, models: pd.Series, names: Names) -> pd.DataFrame:
    wide = scores.pivot(index="sample", columns="model", values=["score", "call", "probability"])
    columns, n_calls = {}, 0
    for model in models.head(MOST_MODELS):
        title = names.title("model", model)
        columns[f"{title}: score"] = wide["score", model].astype(float)
        if n_calls < _MOST_CALLS and wide["call", model].notna().any():
            columns[f"{title}: call"] = wide["call", model]
            n_calls += 1
        if wide["probability", model].notna().any():
            columns[f"{title}: probability"] = wide["probability", model].astype(float)
    seen = scores.loc[scores["seen"].astype(bool), ["sample", "model"]]
    columns["models_that_saw_the_patient"] = seen.groupby("sample")["model"].agg(", ".join)
    return pd.DataFrame(columns)
