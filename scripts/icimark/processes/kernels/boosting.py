"""Gradient boosting on 0/1 genes, one model for each of many gene sets.

For each set this computes the probabilities of scikit-learn's

    GradientBoostingClassifier(n_estimators=trees, max_depth=depth, learning_rate=rate)

Each tree is fitted to the residuals by least squares, and each leaf takes one Newton step on the
log loss. Genes often split equally well, and scikit-learn then takes one at random. So does this,
with draws of its own, so the two agree as scikit-learn does with itself under another seed.

It is fast because most genes are wild type: a split visits only the gene's carriers, and the
wild-type side is what is left of the parent. A node that is split keeps its *slot* for the wild
type, and its carriers move to a new one.
tests/processes/kernels/test_boosting.py holds it to scikit-learn.
"""

from typing import NamedTuple

import numpy as np

from icimark.config.processes import BoostingSettings
from icimark.core.compiled import inlined, kernel
from icimark.core.seeds import generator
from icimark.models.trees import LEAF
from icimark.processes.kernels.carriers import Carriers
from icimark.processes.kernels.nodes import Nodes
from icimark.processes.sets import GeneSets
from icimark.stats.log_odds import logistic

_TIED = 1 - 1e-9  # gains this close differ only by rounding
_CERTAIN = 1e-9  # a leaf with less curvature has nothing to learn, and its step is rounding error
_MAX_ODDS = 1e100


class _Problem(NamedTuple):
    """The samples, with those for training first, and the settings."""

    carriers: Carriers
    labels: np.ndarray
    baseline: float
    depth: int
    rate: float
    tie_breaks: np.ndarray  # trees by nodes, uniform on [0, 1)


class _Work(NamedTuple):
    """Working memory for one gene set."""

    nodes: Nodes
    row_starts: np.ndarray  # where each training sample's mutations start in the next two
    cell_samples: np.ndarray
    cell_genes: np.ndarray
    odds: np.ndarray  # of response, for each training sample
    residuals: np.ndarray
    curvatures: np.ndarray
    slot_of: np.ndarray  # for each sample
    node_of: np.ndarray  # for each slot
    totals: np.ndarray  # slots by size, residual and curvature
    steps: np.ndarray  # for each slot: its leaf's value, and that as a factor of the odds
    counts: np.ndarray  # slots by genes: the carriers
    sums: np.ndarray  # slots by genes: their residuals
    all_counts: np.ndarray  # `counts` of the root, which is the same for every tree
    gains: np.ndarray


class Boosting:
    """Boosted trees fitted to the rows `train` of a matrix of samples by genes."""

    def __init__(
        self,
        mutated: np.ndarray,
        train: np.ndarray,
        labels: np.ndarray,
        settings: BoostingSettings,
        seed: int,
    ) -> None:
        self.settings = settings
        self.baseline = float(np.log(labels.sum() / (~labels).sum()))
        order = np.concatenate([train, np.setdiff1d(np.arange(len(mutated)), train)])
        self._place = np.argsort(order)
        tie_breaks = generator(seed, "boosting").random((settings.trees, 2**settings.depth))
        carriers, rate = Carriers.of(mutated[order]), float(settings.rate)
        self._problem = _Problem(
            carriers, labels.astype(float), self.baseline, settings.depth, rate, tie_breaks
        )
        self._n_carriers = np.diff(carriers.starts)

    def scores(self, sets: GeneSets) -> np.ndarray:
        """Sets by samples: the probability of response."""
        return self.grow(sets)[0]

    def grow(self, sets: GeneSets) -> tuple[np.ndarray, Nodes]:
        """The scores, and the trees of the last set."""
        n_train, n_samples = len(self._problem.labels), len(self._place)
        n_slots, n_genes = 2**self.settings.depth, sets.sizes.max()
        cells_so_far = np.cumsum(np.append(0, self._n_carriers[sets.members]))
        n_cells = np.diff(cells_so_far[sets.starts]).max()
        work = _Work(
            nodes=Nodes.room_for(self.settings.trees, self.settings.depth, n_train),
            row_starts=np.empty(n_train + 2, np.int64),
            cell_samples=np.empty(n_cells, np.uint32),
            cell_genes=np.empty(n_cells, np.uint32),
            odds=np.empty(n_train),
            residuals=np.empty(n_train),
            curvatures=np.empty(n_train),
            slot_of=np.zeros(n_samples, np.uint32),
            node_of=np.empty(n_slots, np.int64),
            totals=np.empty((n_slots, 3)),
            steps=np.empty((n_slots, 2)),
            counts=np.empty((n_slots // 2, n_genes)),
            sums=np.empty((n_slots // 2, n_genes)),
            all_counts=np.empty(n_genes),
            gains=np.empty(n_genes),
        )
        log_odds = np.full((len(sets), n_samples), self.baseline)
        _boost(self._problem, sets.members, sets.starts, work, log_odds)
        return logistic(log_odds[:, self._place]), work.nodes


@kernel
def _boost(
    problem: _Problem, members: np.ndarray, starts: np.ndarray, work: _Work, log_odds: np.ndarray
) -> None:
    """Add each tree's prediction to `log_odds`, sets by samples. The sets are as in `GeneSets`."""
    odds, slot_of, steps = work.odds, work.slot_of, work.steps
    for gene_set in range(len(starts) - 1):
        genes, row = members[starts[gene_set] : starts[gene_set + 1]], log_odds[gene_set]
        _list_by_sample(problem, genes, work)
        odds[:] = np.exp(problem.baseline)
        for tree in range(len(problem.tie_breaks)):
            _start_tree(problem.labels, len(genes), work)
            _grow_tree(problem, tree, genes, work)
            # Multiplying the odds takes one exponential for each leaf, not for each sample.
            for sample in range(len(odds)):
                moved = odds[sample] * steps[slot_of[sample], 1]
                odds[sample] = min(max(moved, 1 / _MAX_ODDS), _MAX_ODDS)
            for sample in range(len(row)):
                row[sample] += steps[slot_of[sample], 0]
                slot_of[sample] = 0


@inlined
def _list_by_sample(problem: _Problem, genes: np.ndarray, work: _Work) -> None:
    """Counting-sort the set's mutations in training samples by sample."""
    n_train, row_starts = len(problem.labels), work.row_starts
    carriers, first = problem.carriers
    row_starts[:] = 0
    for k, gene in enumerate(genes):
        work.all_counts[k] = 0
        for sample in carriers[first[gene] : first[gene + 1]]:
            if sample < n_train:
                row_starts[sample + 2] += 1
                work.all_counts[k] += 1
    for k in range(1, len(row_starts)):
        row_starts[k] += row_starts[k - 1]
    for k, gene in enumerate(genes):
        for sample in carriers[first[gene] : first[gene + 1]]:
            if sample < n_train:
                cell = row_starts[sample + 1]
                work.cell_samples[cell], work.cell_genes[cell] = sample, k
                row_starts[sample + 1] += 1


@inlined
def _start_tree(labels: np.ndarray, n_genes: int, work: _Work) -> None:
    """Find the residuals, and fill slot 0 with all the samples."""
    residuals, curvatures, sums = work.residuals, work.curvatures, work.sums[0]
    for sample in range(len(labels)):
        probability = work.odds[sample] / (1 + work.odds[sample])
        residuals[sample] = labels[sample] - probability
        curvatures[sample] = probability * (1 - probability)
    residual = curvature = 0.0
    for sample in range(len(labels)):
        residual += residuals[sample]
        curvature += curvatures[sample]
    work.totals[0, 0], work.totals[0, 1], work.totals[0, 2] = len(labels), residual, curvature
    for k in range(n_genes):
        work.counts[0, k], sums[k] = work.all_counts[k], 0.0
    for cell in range(work.row_starts[len(labels)]):
        sums[work.cell_genes[cell]] += residuals[work.cell_samples[cell]]


@inlined
def _grow_tree(problem: _Problem, tree: int, genes: np.ndarray, work: _Work) -> None:
    """Grow one tree level by level, and leave its leaves' values in `work.steps`."""
    carriers, first = problem.carriers
    nodes, n_slots, work.node_of[0] = work.nodes, np.int64(1), 0
    for level in range(problem.depth):
        for slot in range(n_slots):
            k, gain = _best_split(work, slot, len(genes), problem.tie_breaks[tree, n_slots])
            if k == LEAF:
                continue
            node, child = work.node_of[slot], 2 * n_slots - 1
            nodes.feature[tree, node], nodes.child[tree, node] = genes[k], child
            nodes.value[tree, node], nodes.gain[tree, node] = _step(problem, work, slot), gain
            work.node_of[slot], work.node_of[n_slots] = child, child + 1
            to_count = len(genes) if level + 1 < problem.depth else 0
            _move(work, carriers[first[genes[k]] : first[genes[k] + 1]], slot, n_slots, to_count)
            n_slots += 1
    for slot in range(n_slots):
        node, step = work.node_of[slot], _step(problem, work, slot)
        nodes.feature[tree, node], nodes.child[tree, node] = LEAF, 0
        nodes.value[tree, node], nodes.gain[tree, node] = step, 0.0
        work.steps[slot, 0], work.steps[slot, 1] = step, np.exp(step)


@inlined
def _best_split(work: _Work, slot: int, n_genes: int, tie_break: float) -> tuple[int, float]:
    """The position of the gene that most lowers the squared error, or LEAF; and by how much."""
    size, residual = work.totals[slot, 0], work.totals[slot, 1]
    counts, sums, gains = work.counts[slot], work.sums[slot], work.gains[:n_genes]
    for k in range(n_genes):
        pairs = counts[k] * (size - counts[k])
        contrast = sums[k] * size - residual * counts[k]
        gains[k] = contrast * contrast / pairs if pairs > 0 else -1.0
    # Doubles that are not negative order as their bits do, and a maximum of integers vectorises.
    highest = np.int64(-1)
    for k in range(n_genes):
        highest = max(highest, np.float64(gains[k]).view(np.int64))
    if highest < 0:
        return LEAF, 0.0
    good_enough = np.int64(highest).view(np.float64) * _TIED
    n_tied, k = 0, n_genes
    for j in range(n_genes):
        n_tied += gains[j] >= good_enough
        k = min(k, j if gains[j] >= good_enough else n_genes)
    for _ in range(int(tie_break * n_tied)):
        k += 1
        while gains[k] < good_enough:
            k += 1
    return k, gains[k] / size


@inlined
def _move(work: _Work, carriers: np.ndarray, old: int, new: int, n_genes: int) -> None:
    """Move a slot's carriers to a new slot. `n_genes` is 0 if neither will be split again."""
    for k in range(n_genes):
        work.counts[new, k] = work.sums[new, k] = 0.0
    size = residual = curvature = 0.0
    for sample in carriers:
        if work.slot_of[sample] != old:
            continue
        work.slot_of[sample] = new
        if sample >= len(work.residuals):
            continue
        own = work.residuals[sample]
        size, residual, curvature = size + 1, residual + own, curvature + work.curvatures[sample]
        if n_genes:
            counts, sums = work.counts[new], work.sums[new]
            for gene in work.cell_genes[work.row_starts[sample] : work.row_starts[sample + 1]]:
                counts[gene] += 1
                sums[gene] += own
    for column, moved in enumerate((size, residual, curvature)):
        work.totals[new, column] = moved
        work.totals[old, column] -= moved
    for k in range(n_genes):
        work.counts[old, k] -= work.counts[new, k]
    for k in range(n_genes):
        work.sums[old, k] -= work.sums[new, k]


@inlined
def _step(problem: _Problem, work: _Work, slot: int) -> float:
    residual, curvature = work.totals[slot, 1], work.totals[slot, 2]
    return problem.rate * (residual / curvature) if curvature > _CERTAIN else 0.0
