"""From the finished screens to audited models: the named processes and each method's best."""

from typing import Any

import pandas as pd

from icimark.audit.checks import Check, honest_estimate, unaudited
from icimark.config.processes import IN_WORDS, Method
from icimark.models.process import ProcessModel
from icimark.processes.audit import audit_model
from icimark.processes.fitting import empty_model, fit_model, select_genes
from icimark.processes.screen import Search
from icimark.processes.selection import best_process


def discover(
    search: Search, name: str, screen: pd.DataFrame, folds: pd.DataFrame, simulated: bool = False
) -> tuple[ProcessModel, list[Check]]:
    """One of `settings.model_methods` with its checks, given screen.tsv and folds.tsv."""
    settings, study = search.settings, search.study
    method, named = settings.model_methods[name], settings.models.get(name)
    screened = screen[screen["method"] == method].set_index("process")
    fields: dict[str, Any] = {
        "name": name,
        "process": named.process if named else "",
        "response": settings.response,
        "training": study.records,
        "simulated": simulated,
    }
    candidates = screened.loc[[named.process]] if named else screened
    scored = candidates.dropna(subset="auc_validation")
    if scored.empty:
        notes = candidates.sort_values("n_genes", ascending=False)["note"]
        return _nothing(next(iter(notes), "the collection has no gene sets"), method, fields)

    process = fields["process"] = best_process(scored, scored["passes"])
    genes = select_genes(study, process, search.collection[process], method, settings)
    if not genes:
        return _nothing(f"the selector kept no gene of {process}", method, fields)
    passes = bool(scored.loc[process, "passes"])
    origin = "Named in the config" if named else f"The best of {len(scored):,} screened"
    checks = list(audit_model(search, name, process, screened, folds))
    fields |= {
        "description": f"{IN_WORDS[method].capitalize()} in {process}. {origin}; it "
        f"{'passes' if passes else 'does not pass'} the selection rule.",
        "exploratory": not named and not passes,
        "estimate": honest_estimate(checks),
    }
    return fit_model(study, genes, method, settings, **fields), checks


def _nothing(
    reason: str, method: Method, fields: dict[str, Any]
) -> tuple[ProcessModel, list[Check]]:
    return empty_model(reason, method, **fields), unaudited(fields["name"], reason)
