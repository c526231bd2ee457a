"""How high the best AUC of a screen gets when there is nothing to find.

The classifiers are fitted to some patients and judged on others. Shuffling the labels of the
judged patients alone needs no refitting, and is an exact test: the scores owe nothing to those
labels. A process's family-wise p is the share of shuffles in which any process reaches its AUC.

The judged patients are the validation cohorts. Cross-validated AUCs cannot stand in for them,
because each fold's scores depend on the labels of the others, and shuffling under fixed scores
would then reject too often. So a lone cohort is split in two for this test.
"""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from icimark.audit.resampling import folds, shuffled_labels
from icimark.config.processes import Method
from icimark.processes.screen import Search
from icimark.processes.sets import GeneSets
from icimark.processes.study import SELECTION, TRAINING
from icimark.stats.auc_within import auc_within

_BLOCK = 2_000  # shuffles at a time, which bounds the memory
# Quartiles are too coarse: TMB still varies within them, and a score that only follows TMB passes.
_PATIENTS_IN_STRATUM, _FEWEST_STRATA = 8, 4


class Shuffles(NamedTuple):
    """The rows to fit and to judge, and the judged rows' labels.

    `labels` has the true ones in its first column, then the plain shuffles, then as many again
    within strata of TMB, which keep whatever TMB alone predicts.
    """

    train: np.ndarray
    judged: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, search: Search, n: int) -> Self:
        study = search.study
        if search.settings.validation:
            train, judged = study.rows(TRAINING), study.rows(SELECTION)
        else:
            _, _, train, judged = next(folds(study.labels, study.patients, 2, 1, search.seed))
        samples = study.samples.iloc[judged]
        labels, patients = study.labels[judged], pd.factorize(samples["patient"], sort=True)[0]
        cohort = pd.factorize(samples["cohort"])[0]
        shuffled = [
            shuffled_labels(labels, patients, number, search.seed, strata)
            for strata in (cohort, _tmb_strata(samples))
            for number in range(n)
        ]
        return cls(train, judged, np.column_stack([labels, *shuffled]))


def permutation_test(
    search: Search, method: Method, sets: GeneSets, shuffles: Shuffles
) -> tuple[np.ndarray, pd.DataFrame]:
    """Each set's AUC under the true labels, and the best of these sets under each shuffle."""
    cohorts = search.study.cohorts[shuffles.judged]
    shuffled = shuffles.labels[:, 1:]
    blocks = [shuffled[:, at : at + _BLOCK] for at in range(0, shuffled.shape[1], _BLOCK)]

    def summarise(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        judged = scores[:, shuffles.judged]
        best = [auc_within(judged, labels, cohorts).max(axis=0) for labels in blocks]
        return auc_within(judged, shuffles.labels[:, 0], cohorts), np.concatenate(best)

    observed, best = zip(*search.map_scores(summarise, method, sets, shuffles.train), strict=True)
    plain, within_tmb = np.max(best, axis=0).reshape(2, -1)
    null = pd.DataFrame({"plain": plain, "within_tmb": within_tmb})
    return np.concatenate(observed), null.rename_axis("shuffle").reset_index()


def _tmb_strata(samples: pd.DataFrame) -> np.ndarray:
    """Numbers the groups of samples from one cohort with similar TMB, or with none known."""
    by_cohort = samples.groupby("cohort")
    n_strata = by_cohort["patient"].transform("nunique") // _PATIENTS_IN_STRATUM
    level = np.ceil(by_cohort["tmb"].rank(pct=True) * n_strata.clip(lower=_FEWEST_STRATA))
    return samples.groupby(["cohort", level.fillna(0)]).ngroup().to_numpy()
