"""The whole workflow on a simulated study of many cohorts and many signatures.

The work is one score for each patient and signature. The baseline has a fifth of the cohorts and
half of the signatures, so a tenth of the work.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import yaml

from harness import Measurement
from icimark.core.gmt import write_gmt
from icimark.simulate.genes import choose_genes
from icimark.simulate.layouts import write_table
from icimark.simulate.tumours import Simulation, numbered
from large_runs import declared_memory_note, run, write_matrix

ON_REQUEST = True
COHORTS, PATIENTS_EACH, SIGNATURES, GENES = 100, 200, 1_000, 6_000
CANCERS = ("SKCM", "LUAD", "BLCA", "KIRC")


def write_study(folder: Path, n_cohorts: int, n_signatures: int) -> None:
    folder.mkdir()
    simulation, random = Simulation(*choose_genes(GENES, seed=0), seed=0), np.random.default_rng(0)
    cohorts = {}
    for place, name in enumerate(numbered("cohort", n_cohorts)):
        names = numbered(f"{name}_", PATIENTS_EACH)
        patients = simulation.patients(names, [CANCERS[place % len(CANCERS)]])
        status = patients["os_event"].map({1: "dead", 0: "alive"})
        clinical = patients[["response", "cancer_type", "age", "sex", "os_days"]]
        write_table(folder / f"{name}.csv", clinical.assign(vital_status=status), "sample")
        tpm = simulation.tpm(patients)
        write_matrix(folder / f"{name}_tpm.csv", tpm.index, names, tpm.to_numpy())
        expression = {"file": f"{name}_tpm.csv", "unit": "tpm"}
        cohorts[name] = {"samples": f"{name}.csv", "expression": expression}

    genes = simulation.genes.index
    signatures = {
        name: random.choice(genes, random.integers(5, 50), replace=False)
        for name in numbered("set", n_signatures)
    }
    write_gmt(signatures, folder / "signatures.gmt")
    config = {
        "simulated": True,
        "cohorts": cohorts,
        "signatures": {"own": {"file": "signatures.gmt"}},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))


def measure() -> Iterator[Measurement]:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        write_study(small, COHORTS // 5, SIGNATURES // 2)
        baseline = 10 * run(small).cpu_seconds
        write_study(large, COHORTS, SIGNATURES)
        used = run(large)
        pages = sorted(large.glob("results/*.html"))
        sizes = ", ".join(f"{page.name} {page.stat().st_size / 1e6:.0f} MB" for page in pages)
        note = f"{used.memory_note()}; {declared_memory_note(large)}; {sizes}"
    work = f"{COHORTS} cohorts, {COHORTS * PATIENTS_EACH:,} patients, {SIGNATURES:,} signatures"
    yield Measurement(
        work, used.cpu_seconds, "ten runs of a tenth of the work", baseline, 0.9, note
    )
