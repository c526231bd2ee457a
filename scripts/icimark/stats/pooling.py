"""Random-effects means over cohorts, with intervals that hold their level when cohorts are few.

The functions on arrays pool many columns at once. A cohort that lacks a column has NaN there.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from icimark.stats.auc import FEWEST_FOR_DELONG, Estimate, chance_p, van_elteren_weight
from icimark.stats.log_odds import logistic
from icimark.stats.newcombe import hanley_mcneil_error
from icimark.stats.normal import Z95, upper_tail

FEWEST_IN_CLASS = 3  # patients, for a cohort to count


class Pooled(NamedTuple):
    """A mean with its 95% interval. With no cohort it is NaN.

    For many columns, these are the rows of an array of fields by columns.
    """

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan
    tau: float = np.nan  # the standard deviation between cohorts, on the scale that was pooled
    i_squared: float = np.nan


def is_enough(cohort: Estimate) -> bool:
    return min(cohort.n_responders, cohort.n_others) >= FEWEST_IN_CLASS


def pool_aucs(cohorts: Sequence[Estimate]) -> Pooled:
    """AUCs pooled as logits. One cohort keeps its own interval.

    The interval is for the mean over cohorts like these. `p` asks less: it is the one-sided rank
    test of whether the scores beat chance in these very patients.
    """
    return _only(pool_auc_columns(_as_column(cohorts)))


def pool_auc_columns(estimates: np.ndarray) -> np.ndarray:
    """`pool_aucs` from Estimate's fields by cohorts by columns."""
    pooled = random_effects_of_columns(*_logits_and_errors(estimates))
    counts = (~np.isnan(estimates[0])).sum(axis=0)
    own = np.nansum(estimates[:3], axis=1)
    pooled[:3] = np.where(counts == 1, own, logistic(pooled[:3]))
    pooled[3] = np.where(counts > 0, chance_p(estimates), np.nan)
    return pooled


def pool_differences(cohorts: Sequence[Estimate]) -> Pooled:
    """Differences in AUC, with a two-sided p against none."""
    return _only(pool_difference_columns(_as_column(cohorts)))


def pool_difference_columns(estimates: np.ndarray) -> np.ndarray:
    """`pool_differences` from Estimate's fields by cohorts by columns."""
    value, _, _, error, *_ = estimates
    pooled = random_effects_of_columns(value, error)
    pooled[1:3] = np.clip(pooled[1:3], -1, 1)
    return pooled


def random_effects(effects: ArrayLike, standard_errors: ArrayLike) -> Pooled:
    """The mean under Paule and Mandel's estimate of spread, with a two-sided p against zero.

    The interval is Hartung and Knapp's. Where a few cohorts agree by luck, theirs is narrower than
    sampling error allows, and the normal interval is taken instead (Jackson et al. 2017).
    """
    columns = (np.asarray(values, float)[:, None] for values in (effects, standard_errors))
    return _only(random_effects_of_columns(*columns))


def random_effects_of_columns(effects: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """`random_effects` from arrays of cohorts by columns.

    I² is Higgins and Thompson's, from Cochran's Q.
    """
    from scipy.special import stdtr, stdtrit  # scipy.stats is slow to import

    known = ~np.isnan(effects)
    effects, variances = np.where(known, effects, 0), np.where(known, errors**2, np.inf)
    freedom, tau_squared = known.sum(axis=0) - 1, np.zeros(effects.shape[1])
    with np.errstate(divide="ignore", invalid="ignore"):  # under two cohorts, or all alike
        # Q falls and is convex in the spread, so Newton's steps rise to its root and never pass it.
        for step in range(100):
            weights = 1 / (variances + tau_squared)
            mean = (weights * effects).sum(axis=0) / weights.sum(axis=0)
            residuals = weights * (effects - mean) ** 2
            q = residuals.sum(axis=0)
            if step == 0:
                i_squared = np.where(q > freedom, 1 - freedom / q, 0)
            unsettled = (freedom > 0) & (q > freedom * (1 + 1e-10))
            if not unsettled.any():
                break
            tau_squared += np.where(unsettled, (q - freedom) / (weights * residuals).sum(axis=0), 0)

        freedom = np.where(freedom > 0, freedom, np.nan)
        normal = np.sqrt(1 / weights.sum(axis=0))
        knapp = normal * np.sqrt(q / freedom)
        p = 2 * np.fmax(upper_tail(abs(mean / normal)), stdtr(freedom, -abs(mean / knapp)))
        distinct, place = np.unique(freedom, return_inverse=True)
        margin = np.fmax(Z95 * normal, stdtrit(distinct, 0.975)[place] * knapp)
    spread = np.where(freedom > 0, [np.sqrt(tau_squared), i_squared], np.nan)
    return np.array([mean, mean - margin, mean + margin, p, *spread])


def _as_column(cohorts: Sequence[Estimate]) -> np.ndarray:
    return np.reshape(cohorts, (len(cohorts), len(Estimate._fields), 1)).swapaxes(0, 1)


def _only(pooled: np.ndarray) -> Pooled:
    return Pooled(*pooled[:, 0].tolist())


def _logits_and_errors(estimates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The logit of each AUC, and the standard error that its interval implies."""
    value, low, high, _, n_responders, n_others, *_ = estimates
    # An AUC of 0 or 1 has no logit, so it is moved in by half a pair of patients.
    half = 0.5 / (n_responders * n_others + 1)
    centre = _logit(np.clip(value, half, 1 - half))
    error = abs(centre - _logit(np.where(centre > 0, low, high))) / Z95
    few = np.minimum(n_responders, n_others) < FEWEST_FOR_DELONG
    effects, errors = np.where(few, _on_tangent(estimates), [centre, error])
    return effects, errors


def _on_tangent(estimates: np.ndarray) -> np.ndarray:
    """Logits and their errors by the tangent at the mean AUC of all the cohorts.

    A few patients are often well separated by luck. Their own logit would then be extreme, and
    their own error would make their weight depend on that luck.
    """
    value, _, _, _, n_responders, n_others, weight, _ = estimates
    with np.errstate(divide="ignore", invalid="ignore"):  # a cohort that lacks a column
        edge = 1 / (np.nansum([n_responders, n_others], axis=1).min(axis=0) + 2)
        mean = np.nansum(weight * value, axis=0) / np.nansum(weight, axis=0)
        mean = np.clip(mean, edge, 1 - edge)
        slope = 1 / (mean * (1 - mean))
        # Strata leave fewer pairs to compare than the sizes of the classes suggest.
        inflation = van_elteren_weight(n_responders, n_others) / weight
        # The fewer the patients, the less normal is their AUC, so it is trusted somewhat less.
        inflation *= 1 + 1 / np.minimum(n_responders, n_others)
        error = hanley_mcneil_error(mean, n_responders, n_others) * np.sqrt(inflation)
    return np.array([_logit(mean) + slope * (value - mean), slope * error])


def _logit(shares: ArrayLike) -> np.ndarray:
    return np.log(np.divide(shares, np.subtract(1, shares)))
