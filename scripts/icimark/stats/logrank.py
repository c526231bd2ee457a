"""The log-rank test of two groups, with strata, which lifelines' own test does not take."""

from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from icimark.stats.auc import normal_p


def logrank_p(
    times: ArrayLike, events: ArrayLike, group: ArrayLike, strata: ArrayLike | None = None
) -> float:
    """The p-value of R's `survdiff`. NaN if no event falls while both groups are at risk."""
    time, event, member = (
        np.asarray(times, float),
        np.asarray(events, bool),
        np.asarray(group, bool),
    )
    stratum = np.zeros(len(time)) if strata is None else np.asarray(strata)
    excess = variance = 0.0
    for name in np.unique(stratum):
        inside = stratum == name
        _, step = np.unique(-time[inside], return_inverse=True)  # the latest first
        at_risk = np.bincount(step).cumsum()
        share = np.bincount(step, member[inside]).cumsum() / at_risk
        deaths = np.bincount(step, event[inside])
        excess += (event & member)[inside].sum() - deaths @ share
        variance += (deaths * (at_risk - deaths) / np.maximum(at_risk - 1, 1)) @ (share - share**2)
    return normal_p(excess / sqrt(variance)) if variance > 0 else np.nan
