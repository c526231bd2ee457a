"""Benjamini and Hochberg's adjustment."""

import numpy as np
from numpy.typing import ArrayLike


def benjamini_hochberg(p_values: ArrayLike, counts: ArrayLike | None = None) -> np.ndarray:
    """Adjusted p-values; a NaN is no test.

    `counts` says how many tests share each p-value, so that a histogram of a hundred million
    tests is adjusted exactly without being written out.
    """
    p = np.asarray(p_values, float)
    weights = np.ones(p.shape) if counts is None else np.asarray(counts, float)
    tested = np.flatnonzero(~np.isnan(p) & (weights > 0))
    order = tested[np.argsort(p[tested], kind="stable")]
    ranks = np.cumsum(weights[order])
    adjusted = np.full(p.shape, np.nan)
    scaled = p[order] * weights[order].sum() / ranks
    adjusted[order] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 1)
    return adjusted
