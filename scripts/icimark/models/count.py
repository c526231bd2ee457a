"""The number of mutated genes on a list."""

from typing import Literal

import numpy as np

from icimark.models.process import ProcessModel


class CountModel(ProcessModel):
    """The list is a whole gene set, or the part of it that a selector kept."""

    kind: Literal["count"] = "count"
    method: Literal["sum", "greedy", "probabilistic", "genetic"]

    def score_matrix(self, mutated: np.ndarray) -> np.ndarray:
        return mutated.sum(axis=1, dtype=float)

    def contributions(self, mutated: np.ndarray) -> np.ndarray:
        return mutated.astype(float)
