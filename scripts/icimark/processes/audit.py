"""Each model's checks, from the screen, its permutation test and its nested cross-validation."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from icimark.audit.checks import TURNED_OFF, Check, nested_cv_check
from icimark.audit.resampling import count_patients
from icimark.config.processes import best_name
from icimark.processes.screen import Search
from icimark.processes.study import SELECTION, TRAINING


def audit_model(
    search: Search, name: str, process: str, screened: pd.DataFrame, folds: pd.DataFrame
) -> Iterator[Check]:
    """`screened` has the rows of screen.tsv for the model's method, by process."""
    own, study = screened.loc[process], search.study
    n_training, n_validation = len(study.rows(TRAINING)), len(study.rows(SELECTION))
    yield Check(name, "apparent_auc", own["auc_train"], n=n_training, note="on the training data")
    where = "on the validation data" if n_validation else "by cross-validation"
    yield Check(
        name,
        "selection_auc",
        own["auc_validation"],
        n=n_validation or n_training,
        note=f"{where}, by which processes are chosen",
    )
    yield from _nested_checks(search, name, folds)
    yield from _permutation_checks(name, own, screened, split=not n_validation)
    for check, what in (("chosen_share", "chose"), ("passing_share", "passed")):
        if not np.isnan(own[check]):
            yield Check(name, check, own[check], note=f"of the folds {what} {process}")


def _nested_checks(search: Search, name: str, folds: pd.DataFrame) -> Iterator[Check]:
    """The honest estimate of a named process is the lower of two.

    If it was picked from the screen, cross-validating it alone ignores the picking, and the
    estimate of the search applies. If it was named beforehand, it should not be credited with
    what the search found elsewhere. Which it was cannot be known here.
    """
    best = best_name(search.settings.model_methods[name])
    samples = search.study.samples
    of_search = _cross_validated(name, folds[folds["model"] == best], samples)
    if np.isnan(of_search.value):
        yield of_search
        return
    own = folds[folds["model"] == name]
    if name == best:
        yield of_search
        if search.settings.validation:
            elsewhere = own.assign(auc=own["auc_validation"])
            check = _cross_validated(name, elsewhere, samples[samples["role"] == SELECTION])
            note = f"{check.note}, on the held-out validation patients alone"
            yield check._replace(check="nested_cv_auc_validation", note=note)
        return
    alone = _cross_validated(name, own, samples)
    alone = alone._replace(note=alone.note.replace("nested ", "") + ", of this process alone")
    of_search = of_search._replace(note=f"{of_search.note}, of the search it could be picked from")
    yield min(of_search, alone, key=lambda check: check.value)
    yield of_search._replace(check="search_cv_auc")
    yield alone._replace(check="fixed_process_cv_auc")


def _cross_validated(name: str, own: pd.DataFrame, samples: pd.DataFrame) -> Check:
    if own["auc"].isna().all():
        reason = next(iter(own["note"].dropna()), TURNED_OFF)
        return Check(name, "nested_cv_auc", note=reason)
    return nested_cv_check(name, own, *count_patients(samples["responder"], samples["patient"]))


def _permutation_checks(
    name: str, own: pd.Series, screened: pd.DataFrame, *, split: bool
) -> Iterator[Check]:
    tested = screened.dropna(subset="auc_tested")
    if tested.empty:
        yield Check(name, "permutation", note="turned off, or too few patients to split in two")
        return
    auc = "AUC in one half of the patients, fitted to the other" if split else "validation AUC"
    highest = tested.loc[tested["auc_tested"].idxmax()]
    for check, row, whose in (
        ("permutation", own, "this process's"),
        ("best_of_screen", highest, "the screen's highest"),
    ):
        note = f"{whose} {auc}, against the highest of {len(tested):,} under shuffled labels"
        yield Check(name, check, row["auc_tested"], p=row["p_familywise"], note=note)
        yield Check(
            name,
            f"{check}_within_tmb",
            row["auc_tested"],
            p=row["p_familywise_tmb"],
            note=f"{note}, among patients of similar TMB",
        )
    note = f"this process's {auc}, against the highest of all methods under shuffled labels"
    yield Check(
        name, "permutation_all_methods", own["auc_tested"], p=own["p_all_methods"], note=note
    )
