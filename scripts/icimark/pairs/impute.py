"""Missing values from the nearest genes, as R's `impute.knn` fills them."""

import numpy as np

_DISTANCES_AT_ONCE = 4_000_000
_SPARE = 8  # neighbours measured again, in case rounding put them in the wrong order


def impute_knn(values: np.ndarray, k: int) -> np.ndarray:
    """Fill the NaNs of a matrix of genes by samples.

    The distance between two genes is their mean squared difference over the samples that have
    both. A gap takes the mean of the k nearest genes in that sample. It takes the sample's mean
    instead if they all lack it too, or if its gene lacks over half of the samples.

    R first splits more than 1,500 genes into clusters, to save time. This searches all genes.
    """
    usable = np.flatnonzero(np.isnan(values).sum(axis=1) <= values.shape[1] // 2)
    donors = values[usable]
    neighbours, sample_means = _nearest(donors, k), np.nan_to_num(_mean(donors, axis=0))
    filled = values.copy()
    for gene, nearest in neighbours:
        gaps = np.isnan(donors[gene])
        filled[usable[gene], gaps] = _mean(donors[nearest][:, gaps], axis=0)
    np.copyto(filled, sample_means, where=np.isnan(filled))
    return filled


def _nearest(values: np.ndarray, k: int) -> list[tuple[int, np.ndarray]]:
    """Each gene with a gap, and its k nearest others. Of equally near genes, the first win."""
    present = (~np.isnan(values)).astype(float)
    known = np.nan_to_num(values)
    squares = known**2
    gapped = np.flatnonzero(present.min(axis=1, initial=1) == 0)
    at_once = max(1, _DISTANCES_AT_ONCE // max(1, len(values)))
    shortlist = min(k + _SPARE, len(values) - 1)
    found = []
    for genes in np.split(gapped, range(at_once, len(gapped), at_once)):
        # Matrix products are fast, but their rounding depends on the number of threads.
        rough = squares[genes] @ present.T + present[genes] @ squares.T - 2 * known[genes] @ known.T
        shared = present[genes] @ present.T
        rough = np.divide(rough, shared, out=np.full_like(rough, np.inf), where=shared > 0)
        for gene, distances in zip(genes, rough, strict=True):
            distances[gene] = np.nan
            reach = np.partition(distances, shortlist - 1)[shortlist - 1]
            near = np.flatnonzero(distances <= reach + 1e-9)
            exact = _mean((values[near] - values[gene]) ** 2, axis=1)
            found.append((int(gene), near[np.argsort(exact, kind="stable")[:k]]))
    return found


def _mean(values: np.ndarray, axis: int) -> np.ndarray:
    """The mean of what is known; NaN, and no warning, where nothing is."""
    known = (~np.isnan(values)).sum(axis=axis)
    return np.nansum(values, axis=axis) / np.where(known, known, np.nan)
