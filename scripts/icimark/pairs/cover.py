"""Steps 4 and 5: greedy combinations of candidates, and how many of them hold each candidate."""

import numpy as np

from icimark.kernels import pack_bits, threaded_map
from icimark.pairs.kernels import STEP, counter_depth, grow_combinations
from icimark.pairs.lanes import LANES, WORDS, lane_rows

_STARTS_AT_ONCE = 4096


def count_combinations(
    ranks: np.ndarray, responds: np.ndarray, a: np.ndarray, b: np.ndarray, threads: int = 1
) -> np.ndarray:
    """For each candidate (a, b), the number of combinations that hold it.

    A pair covers a sample that it calls rightly. Each candidate starts a combination, which then
    takes the candidate that covers the most new samples, until none covers any. Ties go to the
    earlier candidate.
    """
    covered = (
        pack_bits((rank[a] > rank[b]) != label) for rank, label in zip(ranks, responds, strict=True)
    )
    coverable = [row for row in covered if row.any()]
    covers = lane_rows(-(-len(a) // LANES), len(coverable) + 1)
    for sample, row in enumerate(coverable):
        covers[:, sample] = np.pad(row, (0, -len(row) % WORDS)).reshape(-1, WORDS)

    def grow(hand: int) -> np.ndarray:
        held = np.zeros(len(a), np.int64)
        counter = lane_rows(counter_depth(len(coverable)))
        uncovered = np.empty(len(coverable) + STEP, np.uint16)
        for start in range(0, len(a), _STARTS_AT_ONCE)[hand::threads]:
            stop = min(start + _STARTS_AT_ONCE, len(a))
            grow_combinations(covers, start, stop, held, counter, uncovered)
        return held

    return np.sum(threaded_map(grow, range(threads), threads), axis=0)
