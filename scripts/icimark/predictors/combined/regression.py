"""From a table of patients' features to the weights and probabilities of a combined model."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from icimark.core.errors import IcimarkError, NotEstimableError, listing
from icimark.models.base import Model
from icimark.models.calibration import Calibration, StartingRate, cut_for_calls
from icimark.models.combined import CombinedModel
from icimark.models.features import (
    CategoryFeature,
    Feature,
    NumberFeature,
    ScoreFeature,
    levels_of,
)
from icimark.models.reference import Reference
from icimark.stats.log_odds import logistic
from icimark.stats.ridge_logistic import RidgeFit, likeliest_ridge

PENALTIES = (1000, 300, 100, 30, 10, 3, 1)  # on features with a standard deviation of 1
# Cancers, and cohorts of one cancer, differ by about this standard deviation in log odds.
GROUP_SPREAD = 0.5
FEWEST_PATIENTS = 5  # at a level of a category
_MOST_NUMBERED_LEVELS = 5  # as in stage 1, 2, 3A and 4; more are measurements, with stray text
_SKEWED = 2.0
_NEARLY_FREE = 0.01  # the penalty on the intercept of a cohort whose response rate means nothing
_DIGITS = 6  # so that a model file is the same on every machine


class Design(NamedTuple):
    """The regression's terms. No label has a part in them, so permutations can share them.

    Attributes:
        features: without weights. Those that do not vary are left out.
        encoded: patients by the features' columns, with 0, the average, for a missing value.
        cancers, cohorts: patients by groups that each get an intercept, shrunk to the common one.
        calibrates: for each patient, whether their cohort's response rate is a natural one.
    """

    features: list[Feature]
    values: pd.DataFrame
    encoded: np.ndarray
    cancers: pd.DataFrame
    cohorts: pd.DataFrame
    calibrates: np.ndarray

    @classmethod
    def of(
        cls, values: pd.DataFrame, models: Mapping[str, Model], rows: pd.DataFrame, by_cancer: bool
    ) -> Self:
        """`values` is patients by features, of which `models` are scores.

        `rows` has the same patients' `cohort`, `cancer` and `calibrates`.
        """
        described = (
            _feature(str(name), own, models.get(str(name))) for name, own in values.items()
        )
        if not (features := [feature for feature in described if feature]):
            raise NotEstimableError("no feature varies among the training patients")
        encoded = np.nan_to_num(np.hstack([f.encode(values[f.name]) for f in features]))
        cancers, cohorts = (pd.get_dummies(rows[name]) for name in ("cancer", "cohort"))
        return cls(
            features,
            values,
            encoded,
            cancers if by_cancer else cancers[[]],
            cohorts if cohorts.shape[1] > 1 else cohorts[[]],
            rows["calibrates"].to_numpy(bool),
        )

    def fit(self, labels: np.ndarray) -> RidgeFit:
        """Its terms are the features' columns, the intercept, the cancers, then the cohorts."""
        if len(set(labels)) < 2:
            raise NotEstimableError("it needs responders and non-responders")
        terms = [self.encoded, np.ones(len(labels)), self.cancers, self.cohorts]
        shrunk = GROUP_SPREAD**-2
        natural = self.cohorts.to_numpy(bool)[self.calibrates].any(axis=0)
        fixed = [0, *[shrunk] * self.cancers.shape[1], *np.where(natural, shrunk, _NEARLY_FREE)]
        candidates = [np.array([penalty] * self.encoded.shape[1] + fixed) for penalty in PENALTIES]
        return likeliest_ridge(np.column_stack(terms).astype(float), labels, candidates)

    def scores(self, fit: RidgeFit) -> np.ndarray:
        return self.encoded @ fit.coefficients[: self.encoded.shape[1]]


def fit_model(name: str, design: Design, labels: np.ndarray, cancers: pd.Series) -> CombinedModel:
    """The model of these patients, who have these cancers."""
    fit = design.fit(labels)
    features, start = [], 0
    for feature in design.features:
        weights = fit.coefficients[start : (start := start + feature.width)].round(_DIGITS)
        weighted = feature.model_copy(update={"weights": tuple(weights.tolist())})
        spread = np.nanstd(weighted.amounts(design.values[feature.name]))
        features.append(weighted.model_copy(update={"spread": _rounded(spread)}))
    calibrated = design.calibrates.any()
    return CombinedModel(
        name=name,
        features=features,
        penalty=fit.penalties[0],
        calibration=_calibration(design, fit, labels, cancers) if calibrated else None,
        threshold=None if calibrated else 0,
        references=Reference.of(design.scores(fit), cancers),
    )


def _feature(name: str, values: pd.Series, model: Model | None) -> Feature | None:
    """How to encode a feature, from its training values. None if they do not vary."""
    known = values.dropna()
    numbers = pd.to_numeric(known, errors="coerce").astype(float)
    if model:
        if not _varies(numbers):
            return None
        return ScoreFeature(name=name, model=model, **_standardisation(numbers))
    if name == "prior_therapy" or numbers.isna().any():
        if name != "prior_therapy" and numbers.nunique() > _MOST_NUMBERED_LEVELS:
            stray = listing(known[numbers.isna()].unique(), 5)
            raise IcimarkError(
                f"The feature '{name}' has numbers, and also {stray}. "
                "Give each of those a number, or `null`, under the covariate's `labels`."
            )
        counts = levels_of(name, known).value_counts().sort_index()
        counts = counts[counts >= FEWEST_PATIENTS]
        shares = (counts / counts.sum()).round(_DIGITS).to_dict()
        return CategoryFeature(name=name, shares=shares) if len(shares) > 1 else None
    if not _varies(numbers):
        return None
    low, high = map(_rounded, np.percentile(numbers, [1, 99]))
    log = bool(numbers.min() >= 0 and (name == "tmb" or numbers.clip(low, high).skew() > _SKEWED))
    unscaled = NumberFeature(name=name, log=log, low=low, high=high)
    held = pd.Series(unscaled.encode(numbers)[:, 0]).dropna()
    return unscaled.model_copy(update=_standardisation(held)) if _varies(held) else None


def _varies(numbers: pd.Series) -> bool:
    return bool(numbers.std(ddof=0) > 1e-9 * numbers.abs().max())


def _standardisation(numbers: pd.Series) -> dict[str, float]:
    return {"centre": _rounded(numbers.mean()), "scale": _rounded(numbers.std(ddof=0))}


def _calibration(
    design: Design, fit: RidgeFit, labels: np.ndarray, cancers: pd.Series
) -> Calibration:
    """The score is log odds already. This adds the starting rates, and the uncertainty."""
    intercept, calibrates = design.encoded.shape[1], design.calibrates
    scores = design.scores(fit)

    def starting_rate(terms: list[int], patients: np.ndarray, unknown: float = 0) -> StartingRate:
        """At these patients' mean score: a cancer owes part of its rate to its usual features."""
        typical = round(float(scores[patients].mean()), _DIGITS) if patients.any() else 0.0
        rate = float(logistic(fit.coefficients[terms].sum() + typical))
        return StartingRate(
            rate=_rounded(min(rate, 0.9999)),
            variance=_rounded(fit.covariance[np.ix_(terms, terms)].sum() + unknown),
            n=int(patients.sum()),
            score=typical + 0.0,  # never -0.0
        )

    rates = {
        cancer: starting_rate([intercept, intercept + place], has_it.to_numpy() & calibrates)
        for place, (cancer, has_it) in enumerate(design.cancers.items(), 1)
    }
    # How uncertain the weights leave the score of a typical patient.
    of_weights = fit.covariance[:intercept, :intercept]
    of_scores = ((design.encoded @ of_weights) * design.encoded).sum(axis=1).mean()
    calibration = Calibration(
        rates=rates,
        other_rate=starting_rate([intercept], calibrates, GROUP_SPREAD**2 if rates else 0),
        intercept_variance=_rounded(of_scores),
        n=int(calibrates.sum()),
    )
    fitted = calibration.log_odds(pd.Series(scores, cancers.index), cancers)["log_odds"]
    cut = cut_for_calls(fitted[calibrates], labels[calibrates].mean())
    return calibration.model_copy(update={"call_above": cut})


def _rounded(number: float) -> float:
    return float(f"{number:.{_DIGITS}g}")
