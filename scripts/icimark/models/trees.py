"""A random forest or boosted trees on the mutations in a gene set."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from icimark.models.process import ProcessModel
from icimark.models.record import Record
from icimark.stats.log_odds import logistic

LEAF = -1

_Bounded = Annotated[float, Field(ge=-1e100, le=1e100)]  # so that no sum of them overflows


class Tree(Record):
    """A tree as lists over its nodes, the root first."""

    feature: tuple[int, ...]  # the position of the gene that the node asks about, or LEAF
    child: tuple[int, ...]  # the node for wild type; the next is the one for mutated. 0 at a leaf
    value: tuple[_Bounded, ...]

    @model_validator(mode="after")
    def _check_nodes(self) -> Self:
        size = len(self.value)
        if not size or not len(self.feature) == len(self.child) == size:
            raise ValueError("a tree's lists are empty or differ in length")
        for node, (feature, child) in enumerate(zip(self.feature, self.child, strict=True)):
            # Children come after their parent, so every walk ends.
            if not (child == 0 if feature == LEAF else feature >= 0 and node < child < size - 1):
                raise ValueError(f"node {node} of a tree leads nowhere")
        return self

    def predict(self, mutated: np.ndarray) -> np.ndarray:
        """The value of the leaf that each row of a 0/1 matrix of samples by features reaches."""
        leaves = np.zeros(len(mutated), int)
        for samples, _, _, children in self._walk(mutated):
            leaves[samples] = children
        return np.array(self.value)[leaves]

    def changes(self, mutated: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
        """For each depth: the samples that descend, the feature that decides, and the change."""
        value = np.array(self.value)
        for samples, features, parents, children in self._walk(mutated):
            yield samples, features, value[children] - value[parents]

    def _walk(self, mutated: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
        feature, child = np.array(self.feature), np.array(self.child)
        samples, nodes = np.arange(len(mutated)), np.zeros(len(mutated), int)
        while (moving := feature[nodes] != LEAF).any():
            samples, parents = samples[moving], nodes[moving]
            nodes = child[parents] + mutated[samples, feature[parents]]
            yield samples, feature[parents], parents, nodes


def check_trees(trees: Sequence[Tree], n_features: int, feature: str, *, empty: bool) -> None:
    """Refuse trees that could not score a sample. `feature` is the model's word for one."""
    if not trees and not empty:
        raise ValueError("it has no trees")
    if any(max(tree.feature) >= n_features for tree in trees):
        raise ValueError(f"a tree asks about a {feature} that the model does not list")


class TreeModel(ProcessModel):
    """The score is a probability of response.

    A forest averages its trees' values, which are shares of responders. Boosting adds its
    trees' values to `baseline`, all in log-odds.
    """

    kind: Literal["trees"] = "trees"
    method: Literal["forest", "boosting"]
    baseline: _Bounded = 0.0
    importances: tuple[float, ...]  # each feature's mean decrease in impurity, as a share
    trees: tuple[Tree, ...]

    @model_validator(mode="after")
    def _check_trees(self) -> Self:
        check_trees(self.trees, len(self.features), "gene", empty=bool(self.empty))
        if len(self.importances) != len(self.features):
            raise ValueError("it needs one importance for each gene")
        return self

    def score_matrix(self, mutated: np.ndarray) -> np.ndarray:
        # One tree after another, so that rounding is the same alone and in any batch.
        total = np.full(len(mutated), self.baseline)
        for tree in self.trees:
            total += tree.predict(mutated)
        return total / len(self.trees) if self.method == "forest" else logistic(total)

    def contributions(self, mutated: np.ndarray) -> np.ndarray:
        """Each step down a tree is credited to the gene that decides it. Boosting's are logits."""
        total = np.zeros(mutated.shape)
        for tree in self.trees:
            for samples, genes, change in tree.changes(mutated):
                total[samples, genes] += change
        return total / len(self.trees) if self.method == "forest" else total
