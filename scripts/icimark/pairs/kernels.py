"""The compiled loops of the scan, the greedy cover and the permutation test.

All three add up rows of a table of bits, 512 columns at a time. A column, or lane, is a gene in
the scan, a candidate in the cover, and a shuffle in the permutation test. The 512 sums are kept
as a counter: an array whose row p holds bit p of every sum. So adding a row costs a few bitwise
operations, whatever the number of lanes.

Callers pass all working memory, made by `lanes.lane_rows`. Indexes are not checked.
"""

from functools import partial
from typing import Any

import numba
import numpy as np

from icimark.kernels import popcount
from icimark.pairs.lanes import (
    LANES,
    SHORTS,
    WORDS,
    add_popcounts,
    any_set,
    at_most,
    load,
    lowest_bit,
    none,
    shift_in,
    store,
    word_of,
)

Array = np.ndarray
STEP = 8  # rows added at once

# Nothing here allocates. Counting references to arrays would cost more than the arithmetic.
_compile: Any = partial(numba.njit, error_model="numpy", _nrt=False)
_kernel = _compile(cache=True, nogil=True)
_part = _compile(forceinline=True, no_cpython_wrapper=True)


def counter_depth(most: int) -> int:
    """The rows of a counter that can hold `most` and one more."""
    return max(3, int(most + 1).bit_length())


@_part
def _add_bits(a: Any, b: Any, c: Any) -> Any:
    """The sum and the carry of three bits, in every lane."""
    odd = a ^ b
    return odd ^ c, (a & b) | (odd & c)


@_part
def _clear(counter: Array) -> None:
    for bit in range(len(counter)):
        store(counter, bit, none())


@_part
def _add_rows(counter: Array, table: Array, rows: Array, n: int) -> None:
    """Add the table's rows[:n] to the counter.

    The rows are read in steps of eight, so those just past n must name a row of zeros.
    """
    ones, twos, fours = load(counter, 0), load(counter, 1), load(counter, 2)
    for step in range((n + STEP - 1) // STEP):
        eight = rows[step * STEP :]
        ones, first = _add_bits(ones, load(table, eight[0]), load(table, eight[1]))
        ones, second = _add_bits(ones, load(table, eight[2]), load(table, eight[3]))
        twos, early = _add_bits(twos, first, second)
        ones, first = _add_bits(ones, load(table, eight[4]), load(table, eight[5]))
        ones, second = _add_bits(ones, load(table, eight[6]), load(table, eight[7]))
        twos, late = _add_bits(twos, first, second)
        fours, carry = _add_bits(fours, early, late)
        for bit in range(3, len(counter)):
            held = load(counter, bit)
            store(counter, bit, held ^ carry)
            carry = held & carry
    store(counter, 0, ones)
    store(counter, 1, twos)
    store(counter, 2, fours)


@_part
def _at_least(counter: Array, least: int) -> Any:
    """The lanes whose sum is at least this."""
    reached = ~none()
    for bit in range(len(counter)):
        held = load(counter, bit)
        reached = reached & held if least >> bit & 1 else reached | held
    return reached


@_part
def _unpack(counter: Array, word: int, sums: Array) -> None:
    """Write the sums of 64 lanes as 16-bit numbers."""
    low, high = none(), none()
    for done in range(len(counter)):
        bits = counter[len(counter) - 1 - done, word]
        low = shift_in(low, np.uint32(bits))
        high = shift_in(high, np.uint32(bits >> np.uint64(32)))
    store(sums, 2 * word, low)
    store(sums, 2 * word + 1, high)


@_kernel
def count_orders(
    ranks: Array, first: int, genes: Array, counters: Array, table: Array, rows: Array, below: Array
) -> None:
    """Count the samples with a > b, for each a in `genes` and the 512 genes b from `first` on.

    In one sample, the genes of the block that lie below a are always its lowest so many. So a
    table of those 513 sets turns 512 comparisons into one look-up. The samples are taken a few
    at a time, so that their tables stay in the cache.
    """
    at_once, width = rows.shape[0], min(LANES, ranks.shape[1] - first)
    for start in range(0, len(ranks), at_once):
        n = min(at_once, len(ranks) - start)
        for s in range(at_once):
            if s >= n:
                for i in range(len(genes)):
                    rows[s, i] = 0  # the set of no genes
                continue
            rank, empty = ranks[start + s], s * (LANES + 1)
            # below[r] becomes the row of the set of the block's genes whose rank is under r.
            for r in range(len(below)):
                below[r] = 0
            for lane in range(width):
                below[rank[first + lane] + 1] += 1
            row = empty
            for r in range(len(below)):
                row += below[r]
                below[r] = row
            # Each gene enters the first set that holds it, and each set joins the next.
            _clear(table[empty : empty + width + 1])
            for lane in range(width):
                bit = np.uint64(1) << np.uint64(lane & 63)
                table[below[rank[first + lane]] + 1, lane >> 6] |= bit
            lower = none()
            for size in range(width + 1):
                lower = lower | load(table, empty + size)
                store(table, empty + size, lower)
            for i in range(len(genes)):
                rows[s, i] = below[rank[genes[i]]]
        for i in range(len(genes)):
            if start == 0:
                _clear(counters[i])
            _add_rows(counters[i], table, rows[:, i], n)


@_part
def _split(counter: Array, top: int, lanes: Any, masks: Array) -> Any:
    """Put in masks[i] those of these lanes whose sum is top - i. Gives all that were put."""
    above = none()
    for i in range(len(masks)):
        reached = lanes & _at_least(counter, top - i)
        store(masks, i, reached ^ above)
        above = reached
    return above


@_kernel
def tally(
    others: Array,
    responders: Array,
    stable: int,
    cells: Array,
    corner: Array,
    margins: Array,
    masks: Array,
    sums: Array,
) -> None:
    """Count the pairs with x >= stable by cell, where x and y are their sums in the two counters.

    Most have one order in nearly every sample. So the cells near (n1, n2) are counted 512 pairs
    at a time, into the eight words of corner[n1 - x, n2 - y], and the rest singly, into
    cells[x, y]. `margins` gets each row's highest x * n2 - y * n1, or 0 if that is more.
    """
    n1, n2 = cells.shape[0] - 1, cells.shape[1] - 1
    by_x, by_y = masks[: corner.shape[0]], masks[corner.shape[0] :]
    xs, ys = sums[0], sums[1]
    for i in range(len(others)):
        margins[i] = margin = 0
        kept = _at_least(others[i], stable)
        if not any_set(kept):
            continue
        in_corner = _split(responders[i], n2, _split(others[i], n1, kept, by_x), by_y)
        for dx in range(len(by_x)):
            row, farthest = load(by_x, dx), 0
            for dy in range(len(by_y)):
                cell = row & load(by_y, dy)
                store(corner[dx], dy, add_popcounts(load(corner[dx], dy), cell))
                farthest = dy if any_set(cell) else farthest
            margin = max(margin, farthest * n1 - dx * n2)
        if any_set(kept ^ in_corner):
            for word in range(WORDS):
                _unpack(others[i], word, xs)
                _unpack(responders[i], word, ys)
            for word in range(WORDS):
                left = word_of(kept ^ in_corner, word)
                while left:
                    lane = np.uint64(word * 64 + lowest_bit(left))
                    left &= left - np.uint64(1)
                    cells[xs[lane], ys[lane]] += 1
                    margin = max(margin, xs[lane] * n2 - ys[lane] * n1)
        margins[i] = margin


@_kernel
def list_pairs(ranks: Array, tiles: Array, wanted: Array, found: Array, sums: Array) -> int:
    """Write (a, b, x, y) for the pairs in wanted cells, until `found` is full. Gives how many.

    A tile is a gene a and the first of 512 genes b. Non-responders come first in `ranks`.
    """
    n = 0
    for tile in range(len(tiles)):
        a, first = tiles[tile, 0], tiles[tile, 1]
        width = min(LANES, ranks.shape[1] - first)
        for part in range(2 * LANES // SHORTS):
            store(sums, part, none())
        for s in range(len(ranks)):
            total, block, rank = sums[int(s >= len(wanted) - 1)], ranks[s, first:], ranks[s, a]
            for lane in range(width):
                total[lane] += np.uint16(rank > block[lane])
        for lane in range(width):
            x, y = sums[0, lane], sums[1, lane]
            if wanted[x, y] and n < len(found):
                found[n, 0], found[n, 1], found[n, 2], found[n, 3] = a, first + lane, x, y
                n += 1
    return n


@_part
def _keep_uncovered(covers: Array, candidate: int, samples: Array, n: int) -> int:
    """Cut samples[:n] to those that the candidate does not cover. Gives how many are left."""
    group, lane = covers[candidate >> 9], candidate & LANES - 1
    left = 0
    for i in range(n):
        samples[left] = samples[i]
        left += int(not group[samples[i], lane >> 6] & np.uint64(1) << np.uint64(lane & 63))
    for i in range(STEP):
        samples[left + i] = len(group) - 1
    return left


@_kernel
def grow_combinations(
    covers: Array, start: int, stop: int, held: Array, counter: Array, uncovered: Array
) -> None:
    """From each candidate in start:stop, add the first that covers the most, until all is covered.

    `covers[g, s]` says which candidates of group g cover sample s. Some candidate covers each
    sample, and a last row is zeros. `held` counts the combinations that hold each candidate.
    """
    for origin in range(start, stop):
        n, added = covers.shape[1] - 1, origin
        for s in range(n):
            uncovered[s] = s
        while n:
            held[added] += 1
            n = _keep_uncovered(covers, added, uncovered, n)
            gain, group = 0, 0
            while gain < n and group < len(covers):
                _clear(counter)
                _add_rows(counter, covers[group], uncovered, n)
                better = _at_least(counter, gain + 1)
                while any_set(better):
                    word = 0
                    while not word_of(better, word):
                        word += 1
                    added = group * LANES + word * 64 + lowest_bit(word_of(better, word))
                    gain += 1
                    better = _at_least(counter, gain + 1)
                group += 1


@_part
def _list_exceptions(a: Array, b: Array, real: Array, samples: Array, blank: int) -> int:
    """List the samples with a <= b, then `blank`s. Gives how many. It needs 16 spare places."""
    n = 0
    for word in range(len(real)):
        low = at_most(load(a, 2 * word), load(b, 2 * word))
        high = at_most(load(a, 2 * word + 1), load(b, 2 * word + 1))
        left = (low | high << np.uint64(32)) & real[word]
        end = n + popcount(left)
        while left:  # overshoots, as a loop of unforeseeable length stalls the processor
            for i in range(2 * STEP):
                samples[np.uint64(n + i)] = word * 64 + lowest_bit(left)
                left &= left - np.uint64(1)
            n += 2 * STEP
        n = end
    for i in range(STEP):
        samples[n + i] = blank
    return n


@_part
def _raise_to(highest: Array, counter: Array) -> None:
    """Raise each lane of one counter to the other's sum, if that is more."""
    more = none()
    for bit in range(len(counter)):
        new, old = load(counter, bit), load(highest, bit)
        more = (new & ~old) | (more & ~(new ^ old))
    if any_set(more):
        for bit in range(len(counter)):
            store(highest, bit, (load(counter, bit) & more) | (load(highest, bit) & ~more))


@_kernel
def most_responders(
    by_gene: Array,
    real: Array,
    first: int,
    genes: Array,
    totals: Array,
    least: int,
    most: int,
    shuffles: Array,
    highest: Array,
    seen: Array,
    counter: Array,
    samples: Array,
) -> None:
    """Over the pairs with z exceptions, find the most that are responders in each shuffle.

    An exception is a sample with a <= b. Only pairs whose count in `totals` lies from `least` to
    `most` are visited. The answer goes to the counters `highest[z]`, and `seen[z]` is set.
    `shuffles[g, s]` says in which shuffles of group g sample s responds; a last row is zeros.
    `by_gene` has each gene's ranks padded to a multiple of 64, and `real` masks off the padding.
    """
    for i in range(len(genes)):
        visited = _at_least(totals[i], least) & ~_at_least(totals[i], most + 1)
        for word in range(WORDS):
            left = word_of(visited, word)
            while left:
                b = first + word * 64 + lowest_bit(left)
                left &= left - np.uint64(1)
                blank = shuffles.shape[1] - 1
                z = _list_exceptions(by_gene[genes[i]], by_gene[b], real, samples, blank)
                seen[z] = True
                for group in range(len(shuffles)):
                    _clear(counter)
                    _add_rows(counter, shuffles[group], samples, z)
                    _raise_to(highest[z, group], counter)
