"""The tables that evaluation reads: every model on every cohort, and what both are."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

import pandas as pd

from icimark.analysis.results import MOST_FEATURED
from icimark.audit.exposure import roles, samples_table
from icimark.config.identity import IdentitySettings
from icimark.core.cohort import Cohort
from icimark.core.join import join_by_patient
from icimark.core.tables import conform
from icimark.core.tsv import stack
from icimark.data.identity import link
from icimark.data.identity.training import training_matches
from icimark.models.base import Model
from icimark.models.family import families, score_cohort
from icimark.models.known import KNOWN, SIGNATURE_KINDS


def score_all(
    models: Sequence[Model],
    cohorts: Iterable[Cohort],
    outside: pd.DataFrame,
    rulings: IdentitySettings | None = None,
) -> dict[str, pd.DataFrame]:
    """The tables `scores`, `coverage`, `samples`, `cohorts` and `matches`.

    `outside` has the scores of other tools, as in comparison/tide.tsv. It may be empty.
    """
    rulings = rulings or IdentitySettings()
    cohorts, matches = link(list(cohorts), rulings)
    public = training_matches(models, cohorts, rulings.same, rulings.different)
    joined = join_by_patient(cohorts)
    # A model may read the cancer from another cohort, and must be judged within it.
    sample_tables = (
        samples_table(cohort).assign(cancer=whole.samples["cancer"].to_numpy())
        for cohort, whole in zip(cohorts, joined, strict=True)
    )
    samples = conform("samples", sample_tables)
    patients = samples[["cohort", "sample", "patient", "timepoint"]]
    patients = patients.sort_values(["cohort", "sample"])

    # Each model's rows are finished apart, as every copy of all of them can take gigabytes.
    scores, coverage = {}, []
    for family in families(models):
        model = family.model
        given = joined if model.joins_data else cohorts
        panels = [panel for cohort in given for panel in score_cohort(family, cohort)]
        coverage += [covered for _, covered in panels]
        if len(rows := stack(rows for rows, _ in panels)):
            role = roles(model, samples, public) if model.training else "test"
            scores[model.name] = _with_patients(rows, patients.assign(role=role))
    for name, rows in outside.dropna(subset="score").groupby("model") if len(outside) else ():
        scores[name] = _with_patients(rows.assign(fit=name), patients.assign(role="test"))
    parts = [scores[name] for name in sorted(scores)] or [conform("scores")]
    return {
        "scores": pd.concat(parts, ignore_index=True),
        "coverage": conform("coverage", coverage).sort_values(["model", "cohort", "panel"]),
        "samples": samples,
        "matches": conform("matches", [matches, _not_linked_already(public, samples)]),
        "cohorts": conform("cohorts", map(_summary, cohorts)),
    }


def _with_patients(scores: pd.DataFrame, patients: pd.DataFrame) -> pd.DataFrame:
    """One model's rows of scores.tsv, in the order of `patients`, who have their `role`."""
    rows = patients.merge(scores, on=["cohort", "sample"])
    return conform("scores", rows.assign(seen=rows["role"] != "test"))


def _not_linked_already(public: pd.DataFrame, samples: pd.DataFrame) -> pd.DataFrame:
    """Where the run has the training sample itself, its fingerprint adds nothing to a link."""
    person = samples.set_index(["cohort", "sample"])["individual"].to_dict()
    pairs = public[["cohort", "sample", "other_cohort", "other_sample"]].to_numpy()
    return public.loc[[person[a, x] != person.get((b, y)) for a, x, b, y in pairs]]


def model_table(
    models: Mapping[str, Sequence[Model]], outside: pd.DataFrame, featured: Sequence[str]
) -> pd.DataFrame:
    """models.tsv. `models` is by origin: `discovered` in this run, or `shipped`."""
    rows = [
        _model_row(model, _origin(model, origin))
        for origin, group in models.items()
        for model in group
        if model.refit_of is None
    ]
    rows += [
        {"model": name, "kind": "outside", "response": "cr_pr_vs_pd", "origin": "comparator"}
        for name in outside.get("model", pd.Series()).unique()
    ]
    table = conform("models", rows).sort_values("model")
    table["exploratory"] = table["exploratory"].eq(True)
    usable = table["empty"].isna()
    # A featured model leads the report, and gets curves and gene tests in every cohort. Of many
    # signatures, none has more claim to that than another.
    signatures = usable & (table["origin"] == "own")
    own = usable & (table["origin"] == "discovered")
    own |= signatures & (signatures.sum() <= MOST_FEATURED)
    default = own if own.any() else usable & (table["origin"] == "shipped")
    table["featured"] = usable & table["model"].isin(featured) if featured else default
    return table


def _origin(model: Model, group: str) -> str:
    """A signature is a comparator if it is a known biomarker. Any other is the user's `own`."""
    if model.kind in SIGNATURE_KINDS:
        return "comparator" if model.name in KNOWN else "own"
    return group if model.training or model.empty else "comparator"


def _training_in_words(model: Model) -> str:
    """A record with no count is a signature's origin, or a cohort that overlaps a model's own."""
    overlap = " (may share patients)" if any(used.n for used in model.training) else ""
    return ", ".join(
        used.cohort + (f" ({used.n})" if used.n else overlap) for used in model.training
    )


def _model_row(model: Model, origin: str) -> dict[str, object]:
    row = {
        "model": model.name,
        "kind": model.kind,
        "data": _data_in_words(model),
        "response": model.response,
        "origin": origin,
        "exploratory": model.exploratory,
        "n_genes": len(model.genes),
        "threshold": model.threshold,
        "empty": model.empty or None,
        "description": model.description,
        "trained_on": _training_in_words(model),
    }
    if estimate := model.estimate:
        row |= {
            "apparent_auc": estimate.apparent_auc,
            "honest_auc": estimate.auc,
            "honest_low": estimate.low,
            "honest_high": estimate.high,
            "honest_method": estimate.method,
            "permutation_p": estimate.permutation_p,
        }
    return row


def _data_in_words(model: Model) -> str:
    """The types of data that it draws on. TMB beside expression counts as mutations."""
    data = {data_type for own in (model, *model.inner) for data_type in own.data}
    if data and "tmb" in model.columns:
        data.add("mutations")
    return "+".join(sorted(data)) or "clinical"


def _summary(cohort: Cohort) -> dict[str, object]:
    info = asdict(cohort.info)
    return {
        "cohort": info.pop("name"),
        **info,
        "n": len(cohort.samples),
        "n_expression": len(cohort.assayed("expression")),
        "n_mutations": len(cohort.assayed("mutations")),
    }
