"""`make test` on two cores, once the runs that its tests read are up to date."""

import subprocess
import sys
import time
from collections.abc import Iterator

from harness import Measurement
from processes import scikit_learn_screen, simulate
from whole_run import BASELINE, ROOT, SHARED


def make(*words: str) -> None:
    subprocess.run(["make", *words], cwd=ROOT, check=True, stdout=sys.stderr)


def measure() -> Iterator[Measurement]:
    make("demo")
    if SHARED.is_dir():
        make("real")
    start = time.perf_counter()
    make("test", "CORES=2")
    seconds = time.perf_counter() - start
    yield Measurement("`make test`", seconds, BASELINE, scikit_learn_screen(simulate()), 1)
