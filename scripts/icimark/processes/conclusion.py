"""All that follows from the finished batches of the screens: the models and the tables."""

from typing import NamedTuple

import pandas as pd

from icimark.audit.checks import check_table
from icimark.models.process import ProcessModel
from icimark.processes import summary
from icimark.processes.batches import gather_folds, gather_null, gather_screen
from icimark.processes.discovery import discover
from icimark.processes.screen import Search


class Batches(NamedTuple):
    """What `batches.screen_batch` and `nested.cross_validate` gave, stacked over the batches."""

    aucs: pd.DataFrame
    null: pd.DataFrame
    folds: pd.DataFrame
    passed: pd.DataFrame


def conclude(
    search: Search, batches: Batches, simulated: bool = False
) -> tuple[list[ProcessModel], dict[str, pd.DataFrame]]:
    """The models, in the order of `settings.model_methods`, and the tables by name."""
    null, folds = gather_null(batches.null), gather_folds(batches.folds)
    screen = gather_screen(search, batches.aucs, null, folds, batches.passed)
    found = [
        discover(search, name, screen, folds, simulated) for name in search.settings.model_methods
    ]
    models = [model for model, _ in found]
    best_worst = summary.best_against_worst(search, screen)
    return models, {
        "screen": screen,
        "null": null,
        "folds": folds,
        "audit": check_table(check for _, checks in found for check in checks),
        "models": summary.model_table(models, screen),
        "methods": summary.method_table(search, screen, null, best_worst),
        "best_worst": best_worst,
        "agreement": summary.agreement(screen),
        "set_size": summary.size_effect(screen),
    }
