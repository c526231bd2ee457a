"""The forest plots and sentences of validation.html say what their tables hold."""

from types import SimpleNamespace

import numpy as np
import pandas as pd

import plotted
from icimark.config.titles import Titles
from icimark.report.validation.answers import across_signatures, further_answers, overall_answer
from icimark.report.validation.forest import forest_figure, forest_rows

EFFECT = ["n", "estimate", "low", "high"]
COHORTS = pd.DataFrame(
    [
        ("small", "melanoma", 20, 0.4, 0.2, 0.6),
        ("mixed", "lung, renal", 50, 0.3, 0.2, 0.45),
        ("large", "melanoma", 80, 0.7, 0.6, 0.8),
    ],
    columns=["cohort", "cancer", *EFFECT],
)
POOLED = pd.DataFrame(
    [
        ("overall", "all", 150, 0.6, 0.51, 0.7),
        ("cancer", "lung", 30, 0.3, 0.1, 0.45),
        ("cancer", "melanoma", 100, 0.65, 0.55, 0.75),
        ("cancer", "renal", 20, 0.55, 0.3, 0.8),
    ],
    columns=["by", "group", *EFFECT],
).assign(measure="auc", p=0.5)


def test_cohorts_stand_under_their_cancer_and_are_drawn_at_their_estimates():
    figure = forest_figure(forest_rows(COHORTS, POOLED, Titles(cohorts={"large": "Large"})), "auc")
    assert [(row.label, row.mark, row.interval) for row in plotted.forest(figure)] == [
        ("All cohorts", "Pooled", (0.6, 0.51, 0.7)),
        ("All its patients", "Pooled", (0.65, 0.55, 0.75)),
        ("Large", "One cohort", (0.7, 0.6, 0.8)),
        ("small", "One cohort", (0.4, 0.2, 0.6)),
        ("All its patients", "Pooled", (0.3, 0.1, 0.45)),
        ("All its patients", "Pooled", (0.55, 0.3, 0.8)),
        ("mixed", "One cohort", (0.3, 0.2, 0.45)),
    ]
    assert plotted.headings(figure) == ["melanoma", "lung", "renal", "Cohorts of several cancers"]


def answers(**changes):
    nothing = pd.DataFrame(columns=["measure", "adjusted_for"])
    row = {"auc": 0.6, "auc_difference": np.nan, "two_sided": False} | changes
    return dict(further_answers(SimpleNamespace(**row), POOLED, nothing, nothing))


def test_cancers_are_told_apart_by_the_side_of_their_interval():
    stated = answers()["In which cancers?"]
    assert "beats chance in melanoma (AUC 0.65, n = 100)." in stated
    assert "opposite in lung" in stated
    assert "too mixed to tell in renal" in stated
    assert "opposite in melanoma" in answers(auc=0.4, two_sided=True)["In which cancers?"]


def test_the_count_of_verdicts_says_when_none_is_supported():
    summary = pd.DataFrame({"verdict": ["inconclusive", "promising", "inconclusive"]})
    assert overall_answer(summary) == "Of 3 signatures: 0 supported, 1 promising, 2 inconclusive."


def test_the_ranking_names_what_adds_and_what_goes_the_other_way():
    columns = ["signature", "two_sided", "auc", "auc_high"]
    columns += ["adjusted_odds_ratio_low", "adjusted_odds_ratio_high"]
    rows = [
        ("adds", False, 0.6, 0.7, 1.1, 2.0),
        ("reversed", False, 0.4, 0.45, 0.5, 0.9),
        ("either_way", True, 0.4, 0.45, 0.5, 0.9),
        ("untested", False, np.nan, np.nan, np.nan, np.nan),
    ]
    beyond, opposite = dict(across_signatures(pd.DataFrame(rows, columns=columns))).values()
    assert beyond.startswith("Of 3, 2 may add")
    assert beyond.endswith(": adds, either_way.")
    assert "1 scored higher in non-responders: reversed." in opposite
