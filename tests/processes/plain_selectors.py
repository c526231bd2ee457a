"""The selectors as one would first write them. The tests and the benchmark compare with these.

`auc_of` gives the training AUC of the count of a list of genes.
"""

from itertools import count


def split_mix(state):
    """SplitMix64 as numbers on [0, 1)."""
    for step in count(1):
        mixed = (state + step * 0x9E3779B97F4A7C15) % 2**64
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % 2**64
        yield ((mixed ^ mixed >> 31) >> 11) / 2**53


def greedy(genes, auc_of, settings, uniform):
    taken, best = [], -1
    for _ in range(min(settings.rounds, len(genes))):
        aucs = {gene: auc_of([*taken, gene]) for gene in genes if gene not in taken}
        pick = max(aucs, key=aucs.get)
        if aucs[pick] <= best:
            break
        taken, best = [*taken, pick], aucs[pick]
    return taken


def probabilistic(genes, auc_of, settings, uniform):
    taken, best, most = [], -1, min(settings.rounds, len(genes))
    while len(taken) < most:
        pick, any_better = None, False
        for gene in genes:
            if gene not in taken and (auc := auc_of([*taken, gene])) > best:
                any_better = True
                if next(uniform) < 1 / (most + len(taken)):
                    pick, best = gene, auc
        if not any_better:
            break
        if pick is not None:
            taken.append(pick)
    return taken


def genetic(genes, auc_of, settings, uniform):
    def rated(chosen):
        return auc_of(chosen), chosen

    def child(survivors):
        others = [chosen for _, chosen in survivors]
        first = int(next(uniform) * len(others))
        mother, others = others[first], others[first + 1 :] + others[:first]
        father = others[int(next(uniform) * len(others))]
        parents = {gene: (gene in mother) + (gene in father) for gene in genes}
        return [gene for gene, n in parents.items() if n == 2 or (n == 1 and next(uniform) < 0.5)]

    population = [
        rated([gene for gene in genes if next(uniform) < settings.initial_share])
        for _ in range(settings.population)
    ]
    for _ in range(settings.generations):
        survivors = sorted(population, key=lambda entry: -entry[0])[: len(population) // 2]
        children = [rated(child(survivors)) for _ in population[len(survivors) :]]
        population = survivors + children
    return max(population, key=lambda entry: entry[0])[1]


SELECTORS = {"greedy": greedy, "probabilistic": probabilistic, "genetic": genetic}
