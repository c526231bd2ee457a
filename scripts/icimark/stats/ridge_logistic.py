"""Logistic regression with a ridge penalty, and the choice of that penalty."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from icimark.stats.log_odds import logistic

_TOLERANCE = 1e-6  # of the last step, which is taken
_LONGEST_STEP = 2.0
_MOST_STEPS = 100


class RidgeFit(NamedTuple):
    coefficients: np.ndarray
    covariance: np.ndarray
    penalties: np.ndarray
    log_evidence: float  # the log marginal likelihood, by Laplace's approximation


def ridge_logistic(
    design: np.ndarray, labels: np.ndarray, penalties: np.ndarray, start: np.ndarray | None = None
) -> RidgeFit:
    """Maximise the log likelihood less half the sum of penalty × coefficient².

    Args:
        design: patients by terms, with a column of ones for any intercept.
        labels: booleans, of both classes.
        penalties: one for each term. 0 leaves it free, as suits the intercept.
        start: coefficients near the answer, which save steps.
    """
    beta = np.zeros(design.shape[1]) if start is None else start
    for _ in range(_MOST_STEPS):
        probability = logistic(design @ beta)
        weighted = design * (probability * (1 - probability))[:, None]
        information = design.T @ weighted + np.diag(penalties)
        step = np.linalg.solve(information, (labels - probability) @ design - penalties * beta)
        size = np.abs(step).max()
        beta = beta + step / max(size / _LONGEST_STEP, 1)
        if size < _TOLERANCE:
            break
    log_odds = design @ beta
    penalised = labels @ log_odds - np.logaddexp(0, log_odds).sum() - penalties @ beta**2 / 2
    volume = np.log(penalties[penalties > 0]).sum() - np.linalg.slogdet(information)[1]
    return RidgeFit(beta, np.linalg.inv(information), penalties, float(penalised + volume / 2))


def likeliest_ridge(
    design: np.ndarray, labels: np.ndarray, candidates: Sequence[np.ndarray]
) -> RidgeFit:
    """The fit under the candidate penalties that have the highest marginal likelihood.

    That takes one fit for each, where cross-validation takes five and is noisier in small cohorts.
    """
    fits: list[RidgeFit] = []
    for penalties in candidates:
        start = fits[-1].coefficients if fits else None
        fits.append(ridge_logistic(design, labels, penalties, start))
    return max(fits, key=lambda fit: fit.log_evidence)
