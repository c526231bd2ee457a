"""From held-out scores to a calibration.

Tables here have a row for each patient, and `responds` is 1 for CR or PR and 0 for SD or PD.
"""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from icimark.audit.served import FEWEST_FOR_A_RATE
from icimark.core.cohort import Cohort, cancers_of, patient_keys
from icimark.models.calibration import PROBABILITY_OF, Calibration, StartingRate, cut_for_calls
from icimark.models.consensus_tmb import log_tmb
from icimark.stats.calibration import logistic_intercept, logistic_slope
from icimark.stats.pooling import random_effects

PRIOR_PATIENTS = 10  # a cancer's rate is shrunk as if this many more had the rate of all cancers


def patients_for_rates(cohorts: Iterable[Cohort]) -> pd.DataFrame:
    """`patient`, `cancer`, `responds` and `log_tmb`, in those cohorts that may calibrate."""
    tables = [
        pd.DataFrame(
            {
                "patient": patient_keys(cohort.samples),
                "cancer": cancers_of(cohort.samples),
                "responds": cohort.labels(PROBABILITY_OF).astype(float),
                "log_tmb": log_tmb(cohort),
            }
        ).dropna(subset="responds")
        for cohort in cohorts
        if cohort.info.calibrates
    ]
    empty = pd.DataFrame(columns=["patient", "cancer", "responds", "log_tmb"])
    return pd.concat(tables or [empty], ignore_index=True).drop_duplicates("patient")


def starting_rates(patients: pd.DataFrame, typical: Mapping[str, float]) -> Calibration:
    """A calibration that has only each cancer's rate, and the `typical` score that goes with it."""
    overall = (patients["responds"].sum() + 0.5) / (len(patients) + 1)
    rates = {
        cancer: _rate(own.sum() + PRIOR_PATIENTS * overall, len(own) + PRIOR_PATIENTS).model_copy(
            update={"n": len(own), "score": round(typical.get(cancer, 0.0), 4)}
        )
        for cancer, own in patients.groupby("cancer")["responds"]
    }
    # A cancer of which nothing is known may differ from the rest as they do from each other.
    between = float(np.var([rate.log_odds for rate in rates.values()] or [0]))
    other = _rate(overall * len(patients), len(patients), between)
    return Calibration(slope=0, rates=rates, other_rate=other)


def calibrated(start: Calibration, held_out: pd.DataFrame) -> Calibration | None:
    """`start`, with a line fitted to `cohort`, `stratum`, `cancer`, `score` and `responds`.

    The slope is fitted within strata, as cohorts differ for reasons that no score can know. A score
    that points the wrong way gets a slope of zero. None if no stratum has both classes.
    """
    mixed = held_out[held_out.groupby("stratum")["responds"].transform("nunique") == 2]
    if mixed.empty:
        return None
    strata = pd.factorize(mixed["stratum"])[0]
    slope, error = logistic_slope(mixed["score"].to_numpy(), mixed["responds"].to_numpy(), strata)
    if np.isnan(slope):
        return None
    line = start.model_copy(update={"slope": round(max(float(slope), 0.0), 4)})

    mixed = mixed.join(line.log_odds(mixed["score"], mixed["cancer"]))
    # Where the starting rate is a guess, a cohort's distance from it says little of the others'.
    rated = mixed[mixed["cancer"].isin(_well_rated(start))]
    rated = rated if len(rated) else mixed
    cohorts = rated.groupby("cohort")
    shifts, errors = np.transpose(
        [logistic_intercept(*own[["log_odds", "responds"]].to_numpy().T) for _, own in cohorts]
    )
    pooled = random_effects(shifts, errors)
    between = np.nan_to_num(pooled.tau) ** 2
    numbers = {
        "intercept": pooled.value,
        "intercept_variance": 1 / np.sum(1 / (errors**2 + between)),
        "slope_variance": error**2,
        "cohort_variance": between,
    }
    rounded = {name: round(float(number), 4) for name, number in numbers.items()}
    call_above = cut_for_calls(rated["log_odds"] + rounded["intercept"], rated["responds"].mean())
    return line.model_copy(update=rounded | {"call_above": call_above, "n": len(mixed)})


def _well_rated(calibration: Calibration) -> list[str]:
    return [cancer for cancer, rate in calibration.rates.items() if rate.n >= FEWEST_FOR_A_RATE]


def _rate(responders: float, n: float, further_variance: float = 0.0) -> StartingRate:
    rate = responders / n
    variance = 1 / (responders * (1 - rate)) + further_variance
    return StartingRate(rate=round(rate, 6), variance=round(variance, 4))
