"""One plain sentence for each model, by a fixed rule.

Patients from other studies are the best evidence, so they decide where their interval is clear.
Otherwise the audit of the search does.

- supported: in independent patients, the AUC's 95% interval is above 0.5.
- not supported: that interval ends below USEFUL_AUC; or, with no independent patients, the
  interval of nested cross-validation does.
- promising: neither of those, but the nested interval is above 0.5 and the search beats shuffled
  labels at p < 0.05.
- inconclusive: anything else.
"""

import numpy as np
import pandas as pd

from icimark.audit.checks import Check

CHANCE = 0.5
USEFUL_AUC = 0.6  # about what tumour mutational burden or PD-L1 alone gives
ALPHA = 0.05
COLUMNS = (
    *("model", "verdict", "apparent_auc", "honest_auc", "honest_low", "honest_high"),
    *("permutation_p", "independent_auc", "independent_low", "independent_high"),
    *("independent_n", "sentence"),
)


def verdicts(models: pd.DataFrame, checks: pd.DataFrame) -> pd.DataFrame:
    """verdicts.tsv, from models.tsv and audit.tsv. Fixed comparators get none."""
    rows = []
    for model in models[models["origin"] != "comparator"].itertuples():
        nested = Check(
            model.model,
            "",
            model.honest_auc,
            model.honest_low,
            model.honest_high,
            model.permutation_p,
        )
        independent = _check(checks, model.model, "independent_auc")
        if isinstance(model.empty, str):
            verdict, sentence = "no model", f"Discovery gave no model: {model.empty.rstrip('.')}."
        else:
            verdict = decide(nested, independent)
            difference = _check(checks, model.model, "difference_from_baseline")
            sentence = _sentence(verdict, model.apparent_auc, nested, independent, difference)
        estimates = (nested.value, nested.low, nested.high, nested.p)
        outside = (independent.value, independent.low, independent.high, independent.n)
        rows.append((model.model, verdict, model.apparent_auc, *estimates, *outside, sentence))
    return pd.DataFrame(rows, columns=COLUMNS)


def decide(nested: Check, independent: Check) -> str:
    """Apply the rule. `nested.p` is the permutation p; what is missing is NaN, and meets no test."""
    if independent.low > CHANCE:
        return "supported"
    if (nested if np.isnan(independent.high) else independent).high < USEFUL_AUC:
        return "not supported"
    if nested.low > CHANCE and nested.p < ALPHA:
        return "promising"
    return "inconclusive"


def _check(checks: pd.DataFrame, model: str, name: str) -> Check:
    rows = checks[(checks["model"] == model) & (checks["check"] == name)]
    return Check(**rows.iloc[0][list(Check._fields)]) if len(rows) else Check(model, name)


def _sentence(
    verdict: str, apparent: float, nested: Check, independent: Check, difference: Check
) -> str:
    clauses = []
    if np.isnan(nested.value):
        clauses.append("its search could not be cross-validated")
    else:
        seems = "" if np.isnan(apparent) else f", against {apparent:.2f} apparent"
        clauses.append(f"its cross-validated AUC is {_interval(nested)}{seems}")
    if not np.isnan(nested.p):
        beats = "beats" if nested.p < ALPHA else "does not beat"
        clauses.append(f"the search {beats} shuffled labels (p = {nested.p:.2g})")
    if np.isnan(independent.value):
        clauses.append("no independent patients have tested it in this run")
    else:
        clauses.append(
            f"in {independent.n:.0f} independent patients it has {_interval(independent)}"
        )
    if not np.isnan(difference.low):
        clear = "better" if difference.low > 0 else "worse" if difference.high < 0 else ""
        standing = f"{clear} than" if clear else "not clearly different from"
        clauses.append(f"it is {standing} its baseline, by {_interval(difference, '+.2f')}")
    return f"{verdict.capitalize()}: {'; '.join(clauses)}."


def _interval(check: Check, form: str = ".2f") -> str:
    if np.isnan(check.low):
        return f"{check.value:{form}}"
    return f"{check.value:{form}} ({check.low:{form}} to {check.high:{form}})"
