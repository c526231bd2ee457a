"""Steps 1 to 3: the stable, reversed and candidate pairs among all ordered pairs of genes.

A pair's fate depends only on its cell: x, the non-responders with a > b, and y, the responders
with a > b. So the scan counts the pairs in each cell, tests each cell once, and lists only the
pairs of the cells that pass.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import ceil, floor

import numpy as np

from icimark.config.pairs import SearchSettings
from icimark.kernels import threaded_map
from icimark.pairs.blocks import Blocks
from icimark.pairs.kernels import list_pairs, tally
from icimark.pairs.lanes import LANES, lane_rows
from icimark.stats.fdr import benjamini_hochberg
from icimark.stats.fisher import fisher_table, significant

_CORNER = 10, 14  # the cells that `tally` counts in bulk; any size gives the same counts


def as_written(share: float) -> Fraction:
    """0.7 as seven tenths, so that a count which meets a threshold exactly is judged exactly."""
    return Fraction(share).limit_denominator(10**9)


def fewest_stable(stability: float, n_others: int) -> int:
    """The fewest non-responders that are more than this share of them."""
    return floor(as_written(stability) * n_others) + 1


class Cells:
    """The stable pairs, counted by cell. Every array here is indexed [x, y]."""

    def __init__(self, counts: np.ndarray, stability: float) -> None:
        self.n_others, self.n_responders = counts.shape[0] - 1, counts.shape[1] - 1
        x, y = np.ogrid[: counts.shape[0], : counts.shape[1]]
        self.counts = counts * (x >= fewest_stable(stability, self.n_others))
        # The reversal rate times both class sizes: a whole number.
        self.margin = x * self.n_responders - y * self.n_others

    @property
    def p(self) -> np.ndarray:
        return fisher_table(self.n_others, self.n_responders)

    @cached_property
    def q(self) -> np.ndarray:
        """The p-values, adjusted over all stable pairs."""
        return benjamini_hochberg(self.p.ravel(), self.counts.ravel()).reshape(self.p.shape)

    def reversal(self, margin: np.ndarray) -> np.ndarray:
        return margin / (self.n_others * self.n_responders)

    def candidates(self, settings: SearchSettings) -> np.ndarray:
        least = ceil(as_written(settings.reversal) * self.n_others * self.n_responders)
        tested = self.q if settings.significance == "fdr" else self.p
        return significant(tested, settings.alpha) & (self.margin >= least)

    def count(self, cells: np.ndarray) -> int:
        return int(self.counts[cells].sum())

    def funnel(self, settings: SearchSettings) -> dict[str, int]:
        return {
            "stable": int(self.counts.sum()),
            "reversed_raw": self.count(significant(self.p, settings.alpha)),
            "reversed_fdr": self.count(significant(self.q, settings.alpha)),
            "candidates": self.count(self.candidates(settings)),
        }

    def why_no_candidates(self, settings: SearchSettings) -> str:
        """The step at which the last pair fell."""
        found = self.funnel(settings)
        test = "FDR" if settings.significance == "fdr" else "unadjusted p"
        passing = found["reversed_fdr" if settings.significance == "fdr" else "reversed_raw"]
        if not found["stable"]:
            return "no candidates: no pair is stable"
        if not passing:
            return (
                f"no candidates: none of {found['stable']:,} stable pairs is reversed at "
                f"{test} < {settings.alpha:g}"
            )
        return (
            f"no candidates: none of {passing:,} reversed pairs has a reversal rate of "
            f"{settings.reversal:g}"
        )

    def strongest(self, cells: np.ndarray, n: int) -> np.ndarray:
        """These cells, from the highest reversal rate down to the one that makes `n` pairs."""
        filled = cells & (self.counts > 0)
        margins, counts = self.margin[filled], self.counts[filled]
        order = np.argsort(-margins)
        last = np.searchsorted(counts[order].cumsum(), n)
        return filled & (self.margin >= margins[order[last]]) if last < len(order) else filled


class Scan:
    """One pass over all pairs, given the ranks of samples by genes."""

    def __init__(
        self, ranks: np.ndarray, responds: np.ndarray, stability: float, threads: int = 1
    ) -> None:
        self._n_others, self._n_responders = int((~responds).sum()), int(responds.sum())
        self._stable = fewest_stable(stability, self._n_others)
        others_first = ranks[np.argsort(responds, kind="stable")]
        self._blocks = Blocks(others_first, self._n_others, self._stable)
        # The best margin of each gene against each block tells `pairs` where to look.
        self._margins = np.zeros((len(self._blocks.starts), ranks.shape[1]), np.int32)
        counts = threaded_map(self._count, deal(self._blocks.starts, threads), threads)
        self.cells = Cells(np.sum(counts, axis=0), stability)

    def _count(self, starts: Sequence[int]) -> np.ndarray:
        n1, n2 = self._n_others, self._n_responders
        height, width = min(n1 - self._stable + 1, _CORNER[0]), min(n2 + 1, _CORNER[1])
        counts, corner = np.zeros((n1 + 1, n2 + 1), np.int64), lane_rows(height, width)
        masks, sums = lane_rows(height + width), np.empty((2, LANES), np.uint16)
        for first, genes, counters in self._blocks.counted(starts, slice(n1), slice(n1, None)):
            margins = np.empty(len(genes), np.int32)
            tally(*counters, self._stable, counts, corner, margins, masks, sums)
            self._margins[first // LANES, genes] = margins
        counts[::-1, ::-1][:height, :width] = corner.sum(axis=2)
        return counts

    def pairs(self, cells: np.ndarray, limit: int) -> np.ndarray:
        """Rows of (a, b, x, y) for the strongest `limit` pairs in these cells.

        They come by falling reversal rate, then by a, then by b. Rates must be positive.
        """
        cells, margin = self.cells.strongest(cells, limit), self.cells.margin
        if self.cells.count(cells) <= limit:
            found = self._list(cells, limit)
        else:
            weakest = cells & (margin == margin[cells].min())
            found = self._list(cells & ~weakest, limit)
            found = np.concatenate([found, self._list(weakest, limit - len(found))])
        found[:, :2] = self._blocks.order[found[:, :2]]
        a, b, x, y = found.T
        return found[np.lexsort((b, a, -margin[x, y]))]

    def _list(self, cells: np.ndarray, limit: int) -> np.ndarray:
        found = np.empty((min(self.cells.count(cells), limit), 4), np.uint16)
        if len(found):
            block, gene = np.nonzero(self._margins >= self.cells.margin[cells].min())
            tiles = np.column_stack([gene, block * LANES])
            list_pairs(self._blocks.ranks, tiles, cells, found, np.empty((2, LANES), np.uint16))
        return found


def deal(items: Sequence[int], hands: int) -> list[list[int]]:
    """Shares of about equal work, when the work falls from the first item to the last."""
    turns = 2 * hands
    return [
        [item for index, item in enumerate(items) if index % turns in (hand, turns - 1 - hand)]
        for hand in range(hands)
    ]
