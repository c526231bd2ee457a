"""Features, such as cell types or genes, compared between two groups of samples."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from icimark.stats.fdr import benjamini_hochberg
from icimark.stats.ranks import FIVE_NUMBERS, wilcoxon

_GENES_AT_ONCE = 4_000  # ranking takes about ten copies of the values


def contrast(values: pd.DataFrame, first: np.ndarray, names: tuple[str, str]) -> pd.DataFrame:
    """Wilcoxon's test of each column of `values`, samples by features, as a row of the result.

    `first` is True for the samples of the first group, and `names` are the groups' column suffixes.
    `auc` is the chance that the first group's value is the higher, and `q` is adjusted over the
    features. Each group has its five numbers and `z`: its mean, in SDs from the mean of all.
    The columns may have the levels `method` and `feature`, and `q` is then within each method.
    """
    groups = (values[first], values[~first])
    table = wilcoxon(*groups)[["auc", "p"]]
    by_method = values.columns.nlevels > 1
    families = table["p"].groupby("method" if by_method else np.zeros(len(table)))
    table["q"] = families.transform(benjamini_hochberg)
    spread = values.std().replace(0, np.nan)
    for name, group in zip(names, groups, strict=True):
        table[f"n_{name}"] = group.count()
        numbers = group.quantile(list(FIVE_NUMBERS.values())).to_numpy().T
        table[[f"{number}_{name}" for number in FIVE_NUMBERS]] = numbers
        table[f"z_{name}"] = (group.mean() - values.mean()) / spread
    table["note"] = np.where(table["p"].isna(), "not estimable: all values are equal", "")
    one_sided = (groups[0].count() == 0) | (groups[1].count() == 0)
    table.loc[one_sided, "note"] = "not estimable: one group is empty"
    table.loc[values.count() == 0, "note"] = "not measured"
    return table.reset_index(names=None if by_method else "feature")


def differential_expression(
    expression: pd.DataFrame, samples: Iterable[str], against: Iterable[str]
) -> pd.DataFrame:
    """For each row of genes by samples: the difference in mean log2 expression, with its p and FDR.

    Wilcoxon's test serves arrays, TPM and counts alike, and one outlier cannot decide it.
    """
    first, second = expression[list(samples)].T, expression[list(against)].T
    starts = range(0, len(expression) or 1, _GENES_AT_ONCE)
    tests = (wilcoxon(first.iloc[:, start : start + _GENES_AT_ONCE], second) for start in starts)
    table = pd.concat(tests)[["p"]].rename_axis("gene").reset_index()
    table["log2_change"] = first.to_numpy().mean(axis=0) - second.to_numpy().mean(axis=0)
    return table.assign(q=benjamini_hochberg(table["p"])).sort_values(["p", "gene"])
