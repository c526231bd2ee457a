"""The whole workflow, with the default audit, on a simulated study of ten times the papers' size.

The baseline has a tenth of the samples and of the gene sets. So the screens have 100 times its
work, and the other stages ten times.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from harness import Measurement
from icimark.core.gmt import write_gmt
from icimark.data.formats.gene_table import gene_table
from icimark.simulate.genes import choose_genes
from icimark.simulate.layouts import maf, write_table
from icimark.simulate.tumours import Simulation, numbered
from large_runs import declared_memory_note, run, write_matrix

ON_REQUEST = True
SAMPLES, GENES, SETS = 1_500, 60_000, 60_000
# Each stage's target, and how many times the baseline's work it has.
STAGES = {
    "reading the cohorts": ("cohorts", 10),
    "the pair model and its audit": ("pairs", 10),
    "the screens and their audit": ("results/models/best_forest.json", 100),
    "the rest, up to the report": ("all", 10),
}


def write_study(folder: Path, n_samples: int, n_sets: int) -> None:
    folder.mkdir()
    simulation, random = Simulation(*choose_genes(20_000, seed=0), seed=0), np.random.default_rng(0)
    coding = simulation.genes.index
    others = pd.Index(gene_table().symbol).unique().difference(coding)[: GENES - len(coding)]
    cohorts = {}
    for name, n in {"train": n_samples, "check": n_samples // 5}.items():
        patients = simulation.patients(numbered(name, n))
        status = patients["os_event"].map({1: "dead", 0: "alive"})
        facts = patients[["response", "age", "sex", "os_days"]].assign(vital_status=status)
        write_table(folder / f"{name}.csv", facts, "sample")
        variants = simulation.variants(simulation.mutations(patients))
        write_table(folder / f"{name}.maf", maf(variants))
        noise = random.lognormal(random.normal(0, 1, (len(others), 1)), 0.7, (len(others), n))
        values = np.vstack([simulation.tpm(patients), noise])
        write_matrix(folder / f"{name}_tpm.csv", [*coding, *others], patients.index, values)
        cohorts[name] = {
            "samples": f"{name}.csv",
            "expression": {"file": f"{name}_tpm.csv", "unit": "tpm"},
            "mutations": f"{name}.maf",
        }

    sizes = np.minimum(4 + random.lognormal(2.8, 1.7, n_sets).astype(int), 1150)
    sets = {f"SET_{i}": coding[random.choice(len(coding), n, False)] for i, n in enumerate(sizes)}
    write_gmt(sets, folder / "sets.gmt")
    write_gmt(dict(list(sets.items())[:28]), folder / "cells.gmt")
    config = {
        "simulated": True,
        "preprocessing": {"protein_coding": False},
        "cohorts": cohorts,
        "gene_sets": {"sets": "sets.gmt", "cells": "cells.gmt"},
        "pairs": {"pairs": {"train": "train"}},
        "processes": {"training": "train", "validation": "check", "gene_sets": "sets"},
        "biology": {"immune_cells": "cells", "enrichment": "sets"},
        "featured": ["pairs", "best_forest"],
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))


def measure() -> Iterator[Measurement]:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        write_study(small, SAMPLES // 10, SETS // 10)
        baselines = [growth * run(small, target).cpu_seconds for target, growth in STAGES.values()]
        write_study(large, SAMPLES, SETS)
        total = 0.0
        for (stage, (target, growth)), baseline in zip(STAGES.items(), baselines, strict=True):
            used = run(large, target)
            total += used.cpu_seconds
            work, scaled = f"Ten times the size: {stage}", f"{growth} small runs"
            yield Measurement(work, used.cpu_seconds, scaled, baseline, 0.9, used.memory_note())
        work = f"In all: {SAMPLES:,} samples, {GENES:,} genes, {SETS:,} sets"
        note = declared_memory_note(large)
    yield Measurement(work, total, "the small run, scaled up", sum(baselines), 0.9, note)
