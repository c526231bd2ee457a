"""One plain sentence for each model, by a fixed rule.

There are two lines of evidence. The *audit* passes if the 95% interval of nested cross-validation
is above 0.5 and the search beats shuffled labels. *Validation* passes if the interval in
independent patients is above 0.5. RULE says how they combine.
"""

import numpy as np
import pandas as pd

from icimark.audit.checks import Check

VERDICTS = ("supported", "promising", "inconclusive", "not supported", "no model")
CHANCE = 0.5
USEFUL_AUC = 0.6  # about what tumour mutational burden or PD-L1 alone gives
ALPHA = 0.05
MANY_PATIENTS = 100  # among many models, one small cohort will favour some by luck
RULE = (
    "A model passes the audit if its cross-validated interval is above 0.5 and its search beats "
    f"shuffled labels at p < {ALPHA}. It passes validation if its interval in independent patients "
    f"is above 0.5. Supported: it passes both, or validation in at least {MANY_PATIENTS} patients. "
    f"Not supported: it fails validation with an interval that ends below {USEFUL_AUC}, or it has "
    "no independent patients and its cross-validated interval ends there. Promising: it passes one "
    "of the two. Anything else is inconclusive."
)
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
    """Apply the rule. `nested.p` is the permutation p. What is missing is NaN, and so fails."""
    audited = nested.low > CHANCE and nested.p < ALPHA
    if independent.low > CHANCE:
        return "supported" if audited or independent.n >= MANY_PATIENTS else "promising"
    if (nested if np.isnan(independent.high) else independent).high < USEFUL_AUC:
        return "not supported"
    return "promising" if audited else "inconclusive"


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
        patients = f"{independent.n:.0f} independent patients ({independent.note})"
        clauses.append(f"it has {_interval(independent)} in {patients}")
    if not np.isnan(difference.low):
        clear = "better" if difference.low > 0 else "worse" if difference.high < 0 else ""
        standing = f"{clear} than" if clear else "not clearly different from"
        clauses.append(f"it is {standing} its baseline, by {_interval(difference, '+z.2f')}")
    return f"{verdict.capitalize()}: {'; '.join(clauses)}."


def _interval(check: Check, form: str = ".2f") -> str:
    if np.isnan(check.low):
        return f"{check.value:{form}}"
    return f"{check.value:{form}} ({check.low:{form}} to {check.high:{form}})"
