"""`make real` and `make demo` from an empty folder, on two cores."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

from harness import Measurement
from processes import scikit_learn_screen, simulate

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
BASELINE = "scikit-learn's forest screen"


def run(config: str, folder: Path, compiled: Path) -> tuple[float, str]:
    """Wall time, and a note on the peak memory of all processes together and on the last steps."""
    folder.mkdir()
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "--snakefile", ROOT / "Snakefile"]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(
        [*command, "--configfile", ROOT / config],
        cwd=folder,
        env=os.environ | {"NUMBA_CACHE_DIR": str(compiled)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as workflow:
        while workflow.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [workflow, *workflow.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            time.sleep(0.25)
    seconds = time.perf_counter() - start
    assert workflow.returncode == 0, f"the run of {config} failed"
    figures, page = (job_seconds(folder, jobs) for jobs in ("draw/*", "report"))
    return seconds, f"peak {peak / 1e9:.1f} GB; figures {figures:.0f} s, page {page:.1f} s"


def job_seconds(folder: Path, jobs: str) -> float:
    files = folder.glob(f"results/*/benchmarks/{jobs}.tsv")
    return sum(pd.read_csv(file, sep="\t")["s"].item() for file in files)


def measure() -> Iterator[Measurement]:
    baseline = scikit_learn_screen(simulate())
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        for name, title in (("first", "`make demo`, compiling"), ("again", "`make demo`")):
            seconds, note = run("config/demo.yaml", work / name, work / "compiled")
            yield Measurement(title, seconds, BASELINE, baseline, 4, note)
        if SHARED.is_dir():
            (work / "shared").symlink_to(SHARED)
            seconds, note = run("tests/real.yaml", work / "real", work / "not compiled")
            yield Measurement("`make real`, compiling", seconds, BASELINE, baseline, 1, note)
