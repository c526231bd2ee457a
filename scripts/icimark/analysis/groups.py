"""The two groups of patients that a model's scores give."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from icimark.models.base import NON_RESPONDER, RESPONDER

Split = Literal["call", "median"]
SplitSetting = Literal["auto", "call", "median"]

# What the low and the high group are called.
GROUP_NAMES: dict[str, tuple[str, str]] = {
    "call": (f"called {NON_RESPONDER}", f"called {RESPONDER}"),
    "median": ("low score", "high score"),
}


def one_per_patient(rows: pd.DataFrame) -> pd.DataFrame:
    """Each patient's first sample by name, so that several biopsies never count twice."""
    return rows[is_first_of_patient(rows["person"].to_numpy())]


def is_first_of_patient(person: np.ndarray) -> np.ndarray:
    return ~pd.Index(person).duplicated()


def split_for(model: pd.Series, rows: pd.DataFrame, setting: SplitSetting) -> Split:
    """Split patients by the model's calls, unless it has none or reads only mutations.

    A threshold on mutations is set on one cancer's exomes. On a panel, or in a cancer with fewer
    mutations, nearly everyone falls on one side of it.
    """
    by_median = setting == "median" or (setting == "auto" and model["data"] == "mutations")
    return "median" if by_median or rows["call"].isna().any() else "call"


def high_group(rows: pd.DataFrame, split: Split, strata: ArrayLike | None = None) -> np.ndarray:
    """True for those called responders, or for those above the median of their stratum."""
    if split == "call":
        return (rows["call"] == RESPONDER).to_numpy()
    scores = rows["score"].to_numpy(float)
    stratum = np.zeros(len(scores)) if strata is None else np.asarray(strata)
    high = np.zeros(len(scores), bool)
    for name in np.unique(stratum):
        high[stratum == name] = above_median(scores[stratum == name])
    return high


def above_median(scores: np.ndarray) -> np.ndarray:
    """Scores equal to the median go to the side that leaves the two groups closer in size."""
    median = np.median(scores)
    sides = (scores > median, scores >= median)
    return min(sides, key=lambda high: abs(2 * high.sum() - len(scores)))
