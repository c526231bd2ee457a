"""A random forest on expression."""

from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from icimark.cohort import Cohort, DataType
from icimark.comparators.tpm import log_tpm
from icimark.models.base import Model
from icimark.models.terms import Number, Terms, measured_samples, require_genes, require_orderable
from icimark.models.trees import Tree


class ExpressionForestModel(Model):
    """The score is the mean over the trees of the share of responders in the sample's leaf.

    A sample needs two thirds of the genes; the others take their median in training.
    """

    data: ClassVar[tuple[DataType, ...]] = ("expression",)
    reads_all_genes: ClassVar[bool] = True  # TPM needs the sample's total

    kind: Literal["expression_forest"] = "expression_forest"
    medians: dict[str, Number] = {}
    splits: tuple[tuple[str, Number], ...] = ()  # is this gene's log2(TPM + 1) above this cut?
    trees: tuple[Tree, ...] = ()  # their features are the answers to `splits`

    @model_validator(mode="after")
    def _check_trees(self) -> Self:
        if not self.trees and not self.empty:
            raise ValueError("it has no trees")
        if any(max(tree.feature) >= len(self.splits) for tree in self.trees):
            raise ValueError("a tree asks about a split that the model does not list")
        if any(gene not in self.medians for gene, _ in self.splits):
            raise ValueError("a gene has no median")
        return self

    @property
    def genes(self) -> tuple[str, ...]:
        return tuple(sorted(self.medians))

    def score(self, cohort: Cohort) -> pd.DataFrame:
        levels, above, enough = self._answers(cohort)
        total = sum((tree.predict(above) for tree in self.trees), np.zeros(len(above)))
        columns = {
            "score": np.where(enough, total / max(len(self.trees), 1), np.nan),
            "features_used": (~np.isnan(levels)).sum(axis=1),
        }
        return pd.DataFrame(columns, index=measured_samples(cohort))

    def explain(self, cohort: Cohort) -> pd.DataFrame:
        """Each step down a tree is put down to the gene asked about."""
        levels, above, enough = self._answers(cohort)
        gene_of = self._gene_of_split()
        moved = np.zeros(levels.shape)
        for tree in self.trees:
            value = np.array(tree.value) / len(self.trees)
            so_far = np.full(len(above), value[0])
            for samples, splits, nodes in tree.steps(above):
                moved[samples, gene_of[splits]] += value[nodes] - so_far[samples]
                so_far[samples] = value[nodes]
        samples = measured_samples(cohort)
        return Terms(samples, self.genes, self._filled(levels), moved, enough).explanation()

    def _answers(self, cohort: Cohort) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The genes' levels, the answers to the splits, and which samples have enough genes."""
        require_orderable(self, cohort)
        levels = log_tpm(cohort, self.genes)
        enough = 3 * (~np.isnan(levels)).sum(axis=1) >= 2 * len(self.genes)
        require_genes(self, cohort, enough, "two thirds of its genes")
        # scikit-learn chose the cuts between values in single precision.
        asked = self._filled(levels).astype(np.float32)[:, self._gene_of_split()]
        return levels, asked > np.array([cut for _, cut in self.splits]), enough

    def _filled(self, levels: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(levels), [self.medians[gene] for gene in self.genes], levels)

    def _gene_of_split(self) -> np.ndarray:
        return pd.Index(self.genes).get_indexer([gene for gene, _ in self.splits])
