"""Kaplan-Meier curves, by lifelines."""

import pandas as pd
from lifelines import KaplanMeierFitter
from numpy.typing import ArrayLike

CURVE_COLUMNS = ("days", "survival", "low", "high", "at_risk", "events", "censored")


def kaplan_meier(days: ArrayLike, event: ArrayLike) -> pd.DataFrame:
    """A row for day 0 and each day of an event or censoring, with Greenwood's log-log 95% band."""
    fitter = KaplanMeierFitter().fit(days, event)
    counts = fitter.event_table[["at_risk", "observed", "censored"]]
    table = pd.concat([fitter.survival_function_, fitter.confidence_interval_, counts], axis=1)
    return table.reset_index().set_axis(CURVE_COLUMNS, axis=1)
