"""What the two largest studies share: writing a matrix, and measuring a run of the workflow."""

import ast
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

LIMIT_MB = 8_000


class Usage(NamedTuple):
    cpu_seconds: float
    megabytes: float  # of the largest process

    def memory_note(self) -> str:
        met = "met" if self.megabytes < LIMIT_MB else "MISSED"
        return f"memory {met}: the largest job had {self.megabytes / 1000:.1f} GB"


def write_matrix(
    path: Path, genes: Iterable[str], samples: Iterable[str], values: np.ndarray
) -> None:
    columns = {"gene": list(genes), **dict(zip(samples, values.round(3).T, strict=True))}
    csv.write_csv(pa.table(columns), path)


def run(folder: Path, target: str = "all") -> Usage:
    """The system's own account: Snakemake looks at a long job only twice a minute."""
    options = ["--cores", "2", "--benchmark-extended"]
    command = [sys.executable, "-m", "icimark", "run", target, *options]
    with subprocess.Popen(command, cwd=folder, stdout=sys.stderr) as workflow:
        _, status, used = os.wait4(workflow.pid, 0)
    assert status == 0, f"the run of {target} in {folder.name} failed"
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Usage(used.ru_utime + used.ru_stime, megabytes)


def declared_memory_note(folder: Path) -> str:
    """How near any job came to the memory that its rule asks a cluster for."""
    files = folder.glob("results/benchmarks/**/*.tsv")
    jobs = pd.concat(pd.read_csv(file, sep="\t", index_col="rule_name") for file in files)
    declared = [ast.literal_eval(resources)["mem_mb"] for resources in jobs["resources"]]
    share = pd.to_numeric(jobs["max_rss"], errors="coerce") / declared
    return f"`{share.idxmax()}` came nearest to what it declares, at {share.max():.0%}"
