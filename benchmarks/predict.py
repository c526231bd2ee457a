"""`predict` as a command and from Python, on simulated data and, for a patient's page, real."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import icimark
from harness import Measurement, best_time
from icimark.simulate.genes import choose_genes
from icimark.simulate.layouts import maf, write_table
from icimark.simulate.tumours import Simulation, numbered

MANY = 10_000
SHARED = Path(__file__).resolve().parents[2] / "shared"


def command_time(*words: object, repeats: int) -> float:
    command = [sys.executable, *map(str, words)]
    return best_time(lambda: subprocess.run(command, check=True, capture_output=True), repeats)


def write_many(path: Path, simulation: Simulation) -> None:
    """Fifty simulated samples, each many times over: as slow to read, and quick to write."""
    cells = np.char.mod("%.4g", simulation.tpm(simulation.patients(numbered("S", 50))).to_numpy())
    with path.open("w") as file:
        print("gene", *numbered("S", MANY), sep="\t", file=file)
        for gene, row in zip(simulation.genes.index, cells, strict=True):
            print(gene, *["\t".join(row)] * (MANY // 50), sep="\t", file=file)


def patient_page(scratch: Path, baseline: float) -> Measurement:
    clinical = scratch / "clinical.tsv"
    clinical.write_text("sample\tcancer_type\tage\nP1\tmelanoma\t64\n")
    salmon = SHARED / "formats/expression/salmon/ERR188021/quant.sf.gz"
    vcf = SHARED / "formats/variants/HCC1395.vep.vcf.gz"
    page = "--report", scratch / "patient.html", "--mirror", SHARED / "mirror"
    command = "-m", "icimark", "predict", "consensus_tmb", salmon, vcf, clinical, *page
    work = "`predict consensus_tmb --report`, from Salmon, a VCF and a clinical row"
    ours = command_time(*command, repeats=5)
    return Measurement(work, ours, "`import pandas`", baseline, 0.1, "with cell fractions")


def from_python(
    simulation: Simulation, n_samples: int, baseline: str, seconds: float
) -> Measurement:
    tpm = simulation.tpm(simulation.patients(numbered("S", min(n_samples, 50))))
    values = np.tile(tpm, n_samples // tpm.shape[1])
    table = pd.DataFrame(values, tpm.index, numbered("S", n_samples), copy=False)
    ours = best_time(lambda: icimark.predict("consensus", table), repeats=2)
    work = f"`icimark.predict` of `consensus`, on a DataFrame of {n_samples:,}"
    return Measurement(work, ours, baseline, seconds)


def measure() -> Iterator[Measurement]:
    simulation = Simulation(*choose_genes(20_000, seed=0), seed=0)
    patient = simulation.patients(["S1"])
    with tempfile.TemporaryDirectory() as scratch:
        one, variants, many = (Path(scratch, name) for name in ("one.tsv", "one.maf", "many.tsv"))
        write_table(one, simulation.tpm(patient), "gene")
        write_table(variants, maf(simulation.variants(simulation.mutations(patient))))
        baseline = command_time("-c", "import pandas", repeats=10)
        files = {"pairs15": one, "consensus": one, "leukocyte_proliferation": variants}
        for model, file in files.items():
            ours = command_time("-m", "icimark", "predict", model, file, repeats=10)
            yield Measurement(
                f"`predict {model}`, one sample", ours, "`import pandas`", baseline, 0.5
            )

        yield from_python(simulation, 1, "`import pandas`", baseline)
        if SHARED.is_dir():
            yield patient_page(Path(scratch), baseline)

        write_many(many, simulation)
        size = f"{MANY:,} samples × {len(simulation.genes):,} genes"
        read = f"import pandas; pandas.read_csv({str(many)!r}, sep='\\t')"
        baseline = command_time("-c", read, repeats=1)
        for model in ("pairs15", "consensus", "ifn_gamma"):
            ours = command_time("-m", "icimark", "predict", model, many, repeats=1)
            yield Measurement(f"`predict {model}`, {size}", ours, "`pandas.read_csv`", baseline, 1)
    yield from_python(simulation, MANY, "`pandas.read_csv`", baseline)
