"""Patients with stable disease: their calls, survival and expression."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from icimark.evaluate.stable_disease import NON_RESPONDERS, RESPONDERS, STABLE_HIGH, STABLE_LOW
from icimark.figures.biology.genes import enrichment_exhibit
from icimark.figures.exhibit import Exhibit, Tables
from icimark.figures.labels import pages
from icimark.figures.plots import p_text
from icimark.figures.style import BLUE, GREEN, GREY, PAGE_WIDTH, PURPLE, VERMILION, panels
from icimark.figures.survival.kaplan_meier import kaplan_meier_plot

_STYLES = {
    RESPONDERS: (BLUE, "-"),
    STABLE_HIGH: (GREEN, "-."),
    STABLE_LOW: (PURPLE, ":"),
    NON_RESPONDERS: (VERMILION, "--"),
}
_KEY = ["model", "cohort", "endpoint"]


def exhibits(tables: Tables) -> Iterator[Exhibit]:
    if len(calls := tables["stable_disease_calls"]):
        yield Exhibit(
            "Calls on stable disease",
            "The patients with stable disease (SD) as their best response, by the call that each "
            "model gave their biopsy from before treatment.",
            calls,
            detail=True,
        )
    tests, curves = tables["stable_disease"], tables["stable_disease_curves"]
    shown = tests[_KEY].drop_duplicates(["model", "cohort"])
    for model, keys in shown.groupby("model"):
        for title, part in pages(f"Survival with stable disease, by {model}", keys, 9):
            yield Exhibit(
                title,
                "Stable disease (SD) by its call, beside the real responders and non-responders. "
                "The log-rank tests set SD called non-responder against each other group. Only "
                "the test against SD called responder says anything of the model: RECIST alone "
                "puts SD between the other two.",
                curves.merge(part),
                _curves(part, tests, curves),
                detail=True,
            )
    genes, terms = tables.get("stable_disease_genes", pd.DataFrame()), tables.get("enrichment")
    for model, rows in genes.groupby("model") if len(genes) else ():
        yield Exhibit(
            f"Genes that differ in stable disease, by {model}",
            "Stable disease called non-responder against each response, by Wilcoxon's test. Each "
            "point is a gene that passes the least change and a raw p of 0.05; blue ones also "
            "pass a false discovery rate of 0.05. The table of gene lists has the counts.",
            rows,
            _volcanoes(rows, tables["gene_lists"]),
            detail=True,
        )
        assert terms is not None
        own = terms[(terms["model"] == model) & terms["gene_list"].str.startswith("SD ")]
        if len(own := own[own["q"] < 0.05]):
            title = f"Enrichment in stable disease, by {model}"
            yield enrichment_exhibit(title, own, tables["gene_lists"], most=3)


def _curves(keys: pd.DataFrame, tests: pd.DataFrame, curves: pd.DataFrame) -> Figure:
    figure, grid = panels(len(keys), size=(PAGE_WIDTH / 3, 3.0))
    curves_of, tests_of = (dict(iter(table.groupby(_KEY))) for table in (curves, tests))
    for axes, key in zip(grid, keys.itertuples(index=False, name=None), strict=True):
        kaplan_meier_plot(axes, curves_of[key], _STYLES, bands=False)
        found = zip(tests_of[key]["against"], tests_of[key]["logrank_p"], strict=True)
        lines = [f"against {name}: {p_text(p)}" for name, p in found]
        axes.set_title("\n".join([key[1], *lines]), fontsize=6)
    return figure


def _volcanoes(genes: pd.DataFrame, lists: pd.DataFrame) -> Figure:
    """One panel for each response, in the cohort with the most genes that differ."""
    cohort = genes["cohort"].value_counts().sort_index().idxmax()
    own = lists[(lists["model"] == genes["model"].iloc[0]) & (lists["cohort"] == cohort)]
    sizes = own.groupby("gene_list")["n"].first()
    contrasts = dict(iter(genes[genes["cohort"] == cohort].groupby("against")))
    figure, grid = panels(len(contrasts), size=(PAGE_WIDTH / 2, 2.2))
    for axes, (against, rows) in zip(grid, contrasts.items(), strict=True):
        colours = np.where(rows["q"] < 0.05, BLUE, GREY)
        height = -np.log10(rows["p"])
        axes.scatter(rows["log2_change"], height, 4, colours, linewidths=0, rasterized=True)
        counts = f"{len(rows):,} genes, {(rows['q'] < 0.05).sum():,} at FDR"
        n = sizes[f"SD against {against}"]
        axes.set_title(f"{cohort}, against {against} (n = {n:.0f})\n{counts}", fontsize=7)
        axes.set(xlabel="log2 change in stable disease", ylabel="−log10 p")
    return figure
