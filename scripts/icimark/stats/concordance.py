"""How well scores order survival: Harrell's C-index, and the AUC at a time.

Both are the share of comparable pairs of patients in which the one who lasted longer has the
higher score. Many groups of patients are measured in one call, and no pair is ever listed.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd


class Patients(NamedTuple):
    """Arrays with a value for each patient.

    Attributes:
        event: Boolean. False is censored.
        stratum: only patients who share it, and their group, are compared.
        group: numbered from 0. Each gets its own result.
    """

    score: np.ndarray
    days: np.ndarray
    event: np.ndarray
    stratum: np.ndarray
    group: np.ndarray


class Concordance(NamedTuple):
    """Arrays with a value for each group. One with no comparable pair has NaN.

    Attributes:
        standard_error: by the infinitesimal jackknife.
        events: those that count.
    """

    value: np.ndarray
    standard_error: np.ndarray
    events: np.ndarray


def c_index(patients: Patients) -> Concordance:
    """Harrell's C. A patient who is censored on the day of another's event outlasted them."""
    order = 2 * np.unique(patients.days, return_inverse=True)[1] + ~patients.event
    return _concordance(patients, order, patients.event.astype(float), np.ones(len(order)))


def auc_at(patients: Patients, days: float) -> Concordance:
    """The cumulative, dynamic AUC: those with an event by this day, against those followed longer.

    Events are weighted by the inverse of the chance of being still uncensored (Uno et al. 2007).
    The standard error takes those weights as known, which errs on the large side.
    """
    outlasted = patients.days > days
    had_event = patients.event & ~outlasted
    weights = np.divide(1, _uncensored(patients), out=np.zeros(len(had_event)), where=had_event)
    return _concordance(patients, outlasted.astype(int), weights, outlasted.astype(float))


def _uncensored(patients: Patients) -> np.ndarray:
    """For each patient, the Kaplan-Meier chance in their group of no censoring before their day."""
    order = np.lexsort((~patients.event, patients.days, patients.group))
    event, group = pd.Series(patients.event[order]), patients.group[order]
    at_risk = event.groupby(group).cumcount(ascending=False) + 1
    return (1 - ~event / at_risk).groupby(group).cumprod().to_numpy()[np.argsort(order)]


def _concordance(
    patients: Patients, order: np.ndarray, as_earlier: np.ndarray, as_later: np.ndarray
) -> Concordance:
    """Over pairs that differ in `order`, each weighted by the product of its members' weights."""
    scores = pd.Series(patients.score).groupby([patients.group, patients.stratum])
    stratum, rank = scores.ngroup().to_numpy(), scores.rank("dense").to_numpy(int) - 1
    # Each patient's share of the concordant pairs and of all pairs, as one member or the other.
    concordant, pairs = as_earlier * _later(stratum, order, rank, as_later) + as_later * _later(
        stratum, order.max() - order, rank.max() - rank, as_earlier
    )
    with np.errstate(invalid="ignore"):
        total = np.bincount(patients.group, pairs)
        value = np.bincount(patients.group, concordant) / total
        influence = 2 * (concordant - value[patients.group] * pairs) / total[patients.group]
    error = np.sqrt(np.bincount(patients.group, influence**2))
    return Concordance(value, error, np.bincount(patients.group, as_earlier > 0))


def _later(
    stratum: np.ndarray, order: np.ndarray, rank: np.ndarray, weight: np.ndarray
) -> np.ndarray:
    """For each patient, the weight of the later ones of their stratum.

    Returns:
        Two rows: of those with a higher rank, a tie counting half; and of all.
    """
    span, bits = rank.max() + 1, int(order.max()).bit_length()
    key, found = stratum << bits | order, np.zeros((2, len(order)))
    for bit in range(bits):
        # A later place in the order has the same leading bits, and then a 1 where this has a 0.
        places = (key >> bit) * span + rank
        by_place, is_later = np.argsort(places), (key >> bit & 1).astype(bool)
        earlier, later = by_place[~is_later[by_place]], by_place[is_later[by_place]]
        same_rank = places[earlier] + span
        lowest = same_rank - rank[earlier]
        bounds = np.searchsorted(places[later], [lowest, same_rank, same_rank + 1, lowest + span])
        start, tied, higher, end = np.append(0, weight[later].cumsum())[bounds]
        found[:, earlier] += end - (tied + higher) / 2, end - start
    return found
