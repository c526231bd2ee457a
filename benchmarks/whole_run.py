"""Whole runs on two cores: the starter, the demo, `make real`, and both again with a signature."""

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
ICIMARK = [sys.executable, "-m", "icimark"]
ANOTHER_SIGNATURE = "signatures: {another: [CXCL9, CXCL10, IDO1]}"
BASELINE = "scikit-learn's forest screen"


def run(folder: Path, compiled: Path, *options: str | Path) -> tuple[float, str]:
    """Wall time, and a note on the peak memory of all processes together and on the last steps."""
    folder.mkdir(exist_ok=True)
    start, peak = time.perf_counter(), 0
    with psutil.Popen(
        [*ICIMARK, "run", "--cores", "2", *options],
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
    assert workflow.returncode == 0, f"the run in {folder.name} failed"
    figures, page = (job_seconds(folder, jobs) for jobs in ("draw/*", "report"))
    return seconds, f"peak {peak / 1e9:.1f} GB; figures {figures:.0f} s, page {page:.1f} s"


def job_seconds(folder: Path, jobs: str) -> float:
    files = folder.glob(f"results/**/benchmarks/{jobs}.tsv")
    return sum(pd.read_csv(file, sep="\t")["s"].item() for file in files)


def measure() -> Iterator[Measurement]:
    baseline = scikit_learn_screen(simulate())
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        compiled = work / "compiled"
        seconds, note = run(work / "first", compiled, "--demo")
        yield Measurement("`make demo`, compiling", seconds, BASELINE, baseline, 4, note)
        demo, note = run(work / "demo", compiled, "--demo")
        yield Measurement("`make demo`", demo, BASELINE, baseline, 1 / 0.08, note)

        (work / "another.yaml").write_text(ANOTHER_SIGNATURE, encoding="utf-8")
        seconds, _ = run(work / "demo", compiled, "--demo", "--configfile", work / "another.yaml")
        yield Measurement("The demo, after a signature is added", seconds, "its first run", demo, 3)

        subprocess.run([*ICIMARK, "init", work / "starter"], check=True, stdout=subprocess.DEVNULL)
        seconds, note = run(work / "starter", compiled)
        title = "`icimark run` on what `icimark init` writes"
        yield Measurement(title, seconds, BASELINE, baseline, 1 / 0.03, note)

        if SHARED.is_dir():
            (work / "shared").symlink_to(SHARED)
            real = ("--configfile", ROOT / "tests/real.yaml")
            seconds, note = run(work / "real", work / "not compiled", *real)
            yield Measurement("`make real`, compiling", seconds, BASELINE, baseline, 2, note)
            again, _ = run(work / "real", work / "not compiled", *real, work / "another.yaml")
            title = "`make real`, after a signature is added"
            yield Measurement(title, again, "its first run", seconds, 3)
