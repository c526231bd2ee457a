"""Who enters a survival analysis, and in which group and stratum."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd

from icimark.analysis.groups import is_first_of_patient
from icimark.analysis.results import Results, ScoredCohort
from icimark.config.survival import Endpoint, SurvivalSettings
from icimark.core.cohort import patient_keys
from icimark.core.errors import NotEstimableError


def endpoints_of(results: Results, cohort: str, settings: SurvivalSettings) -> list[Endpoint]:
    """Those of the configured endpoints that a cohort has and is to be analysed for."""
    if cohort in settings.skip:
        return []
    samples = results.samples_of(cohort)
    known = [name for name in settings.endpoints if samples[f"{name}_days"].notna().any()]
    return known[:1] if cohort in settings.by_type_only else known


def covariates_of(samples: pd.DataFrame, names: Iterable[str]) -> dict[str, np.ndarray]:
    """One cohort's covariates. Its numbers stay numbers where another cohort has text for them."""
    table = samples.reindex(columns=list(dict.fromkeys(names)))
    for name in table.select_dtypes(object):
        with suppress(ValueError):
            table[name] = pd.to_numeric(table[name])
    return {name: values.to_numpy() for name, values in table.items()}


def tmb_by_patient(results: Results, cohort: str, min_known: float) -> tuple[pd.Series, str]:
    """The TMB of each of a cohort's samples, and the cohort that it comes from.

    A study's exomes are often a cohort of their own. If this one knows TMB for under `min_known`
    of its samples, it comes by patient from the cohort that knows the most. It never comes from
    two, whose units may differ.
    """
    samples = results.samples_of(cohort)
    found = {cohort: samples["tmb"]}
    if samples["tmb"].notna().mean() < min_known:
        keys, exomes = patient_keys(samples), results.samples.dropna(subset="tmb")
        exomes = exomes.sort_values(["cohort", "sample"])
        exomes = exomes[(exomes["timepoint"] == "pre") & (exomes["cohort"] != cohort)]
        for name, tmb in exomes.set_index(patient_keys(exomes)).groupby("cohort")["tmb"]:
            found[name] = keys.map(tmb[~tmb.index.duplicated()])
    source = max(found, key=lambda name: found[name].count())
    return found[source], source


def follow_up(scored: ScoredCohort, endpoint: str) -> pd.DataFrame:
    """One row a patient, with `days` and a boolean `event`.

    Survival is counted from the start of treatment, and a patient biopsied later had to live
    until then. So only samples from before treatment are used.
    """
    if scored.rows.empty:
        raise NotEstimableError(scored.unscored)
    rows = scored.rows
    days, event = (rows[f"{endpoint}_{name}"].to_numpy(float) for name in ("days", "event"))
    followed = ~np.isnan(event) & (days >= scored.cohort["min_follow_up_days"])
    if not followed.any():
        raise NotEstimableError("no scored sample has the follow-up needed")
    followed &= rows["timepoint"].to_numpy() == "pre"
    if not followed.any():
        raise NotEstimableError("survival is only counted for biopsies from before treatment")
    places = np.flatnonzero(followed)
    places = places[is_first_of_patient(rows["person"].to_numpy()[places])]
    patients = rows.take(places)  # one copy, as this is done for every model in every cohort
    patients["days"], patients["event"] = days[places], event[places] == 1
    return patients


def strata_of(patients: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
    """Each patient's stratum, and the columns that make the strata.

    Cancer types and batches differ in survival, and a model's refits for panels differ in scale.
    """
    stratum, names = np.zeros(len(patients), int), []
    for name in ("cancer_type", "batch", "fit"):
        codes, distinct = pd.factorize(patients[name].to_numpy(), use_na_sentinel=False)
        if len(distinct) > 1:
            stratum = stratum * len(distinct) + codes
            names.append(name)
    return stratum, names
