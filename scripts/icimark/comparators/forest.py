"""`expression_forest`: a random forest on expression, trained on the pair model's cohort.

It stands in for the forest of Wang et al., which is not available, and is not that model.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from icimark.audit.checks import Check, honest_estimate, nested_cv_check
from icimark.audit.resampling import folds
from icimark.benchmark.patients import trainable
from icimark.cohort import Cohort, patient_keys
from icimark.comparators.tpm import log_tpm
from icimark.config.comparison import ForestSettings
from icimark.errors import NotEstimableError
from icimark.models.base import Training
from icimark.models.expression_forest import ExpressionForestModel
from icimark.models.trees import LEAF, Tree
from icimark.seeds import generator
from icimark.stats.auc import auc
from icimark.stats.threshold import youden_threshold

NAME = "expression_forest"
MIN_EXPRESSED = 0.7  # the gene-pair paper's filter


class Pool(NamedTuple):
    """The labelled samples of the training cohorts, over the genes that they share."""

    genes: pd.Index
    levels: np.ndarray
    labels: np.ndarray
    patients: np.ndarray
    training: tuple[Training, ...]

    def usable_genes(self, samples: np.ndarray | slice) -> np.ndarray:
        levels = self.levels[samples]
        usable = ~np.isnan(levels).any(axis=0) & ((levels > 0).mean(axis=0) >= MIN_EXPRESSED)
        if not usable.any():
            raise NotEstimableError("no gene is expressed and measured in the training samples")
        return usable


def pool(cohorts: Sequence[Cohort], settings: ForestSettings) -> Pool:
    usable = [cohort for cohort in cohorts if trainable(cohort, settings.response)]
    if not usable:
        raise NotEstimableError(
            "it needs responders and non-responders before treatment, and genes that were not "
            "centred"
        )
    labels = [cohort.labels(settings.response, "expression") for cohort in usable]
    parts = [cohort.take(own.index) for cohort, own in zip(usable, labels, strict=True)]
    matrices = [part.expression for part in parts if part.expression is not None]
    genes = reduce(pd.Index.intersection, (matrix.index for matrix in matrices)).sort_values()
    return Pool(
        genes,
        np.vstack([log_tpm(part, genes) for part in parts]),
        np.concatenate(labels),
        np.concatenate([patient_keys(part.samples) for part in parts]),
        tuple(map(Training.of, usable, labels)),
    )


def fit_forest(data: Pool, settings: ForestSettings, seed: int) -> ExpressionForestModel:
    """The forest, with its threshold from the out-of-bag scores."""
    usable = data.usable_genes(slice(None))
    genes, levels = data.genes[usable], data.levels[:, usable]
    forest = grow(levels, data.labels, settings.trees, seed, out_of_bag=True)
    splits: list[tuple[int, float]] = []
    trees = tuple(_as_lists(tree.tree_, splits) for tree in forest.estimators_)
    asked = sorted({gene for gene, _ in splits})
    return ExpressionForestModel(
        name=NAME,
        description=f"A random forest of {settings.trees} trees on expression",
        response=settings.response,
        threshold=youden_threshold(data.labels, forest.oob_decision_function_[:, 1]),
        training=data.training,
        medians=dict(zip(genes[asked], np.median(levels[:, asked], axis=0).round(4), strict=True)),
        splits=tuple((genes[gene], cut) for gene, cut in splits),
        trees=trees,
    )


def train_forest(
    cohorts: Sequence[Cohort], settings: ForestSettings, n_folds: int, seed: int
) -> tuple[ExpressionForestModel, list[Check]]:
    """The forest with its honest estimate, or an empty model that says why there is none."""
    try:
        data = pool(cohorts, settings)
        model = fit_forest(data, settings, seed)
    except NotEstimableError as reason:
        empty = ExpressionForestModel(name=NAME, empty=str(reason))
        return empty, [Check(NAME, "nested_cv_auc", note=str(reason))]
    names = {used.cohort for used in data.training}
    fitted = [
        model.score(cohort).loc[cohort.labels(settings.response, "expression").index, "score"]
        for cohort in cohorts
        if cohort.name in names
    ]
    checks = [
        Check(NAME, "apparent_auc", auc(data.labels, np.concatenate(fitted)), n=len(data.labels)),
        _cross_validate(data, settings, n_folds, seed),
    ]
    simulated = any(cohort.info.simulated for cohort in cohorts)
    update = {"estimate": honest_estimate(checks), "simulated": simulated}
    return model.model_copy(update=update), checks


def grow(
    levels: np.ndarray, labels: np.ndarray, trees: int, seed: int, out_of_bag: bool = False
) -> Any:
    """scikit-learn's forest with its default settings."""
    from sklearn.ensemble import RandomForestClassifier

    state = int(generator(seed, NAME).integers(2**31))
    return RandomForestClassifier(trees, oob_score=out_of_bag, random_state=state).fit(
        levels, labels
    )


def _cross_validate(data: Pool, settings: ForestSettings, n_folds: int, seed: int) -> Check:
    if not settings.repeats:
        return Check(NAME, "nested_cv_auc", note="turned off in the config")
    rows = []
    try:
        for fold in folds(data.labels, data.patients, n_folds, settings.repeats, seed):
            levels = data.levels[:, data.usable_genes(fold.train)]
            forest = grow(levels[fold.train], data.labels[fold.train], settings.trees, seed)
            scores = forest.predict_proba(levels[fold.test])[:, 1]
            rows.append((fold.repeat, auc(data.labels[fold.test], scores)))
    except NotEstimableError as reason:
        return Check(NAME, "nested_cv_auc", note=str(reason))
    aucs = pd.DataFrame(rows, columns=["repeat", "auc"])
    return nested_cv_check(NAME, aucs, int(data.labels.sum()), int((~data.labels).sum()))


def _as_lists(tree: Any, splits: list[tuple[int, float]]) -> Tree:
    """A fitted tree with siblings side by side. Its questions are added to `splits`."""
    order, features, children = [0], [], []
    for node in order:  # grows as it goes, breadth first
        if tree.children_left[node] < 0:
            features.append(LEAF)
            children.append(0)
            continue
        features.append(len(splits))
        children.append(len(order))
        splits.append((int(tree.feature[node]), float(tree.threshold[node])))
        order += [tree.children_left[node], tree.children_right[node]]
    return Tree(feature=features, child=children, value=tree.value[order, 0, 1].round(6).tolist())
