"""`icimark validate` as a command and from Python, on the real cohorts of ../shared/mirror."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import icimark
from harness import Measurement, best_time
from predict import command_time

MIRROR = Path(__file__).resolve().parents[2] / "shared" / "mirror"
CHEMOKINES = "CCL2 CCL3 CCL4 CCL5 CCL8 CCL18 CCL19 CCL21 CXCL9 CXCL10 CXCL11 CXCL13"


def measure() -> Iterator[Measurement]:
    if not MIRROR.is_dir():
        return
    with tempfile.TemporaryDirectory() as cache:
        command = ["-m", "icimark", "validate", CHEMOKINES, "--mirror", MIRROR, "--cache", cache]
        first = command_time(*command, repeats=1)
        baseline = command_time("-c", "import pandas", repeats=10)
        ours = command_time(*command, repeats=5)
        called = best_time(lambda: icimark.validate(CHEMOKINES.split(), mirror=MIRROR, cache=cache))
    note = f"with 10,000 random signatures; the first call, which builds the cohorts, {first:.0f} s"
    yield Measurement("`validate`, 12 genes", ours, "`import pandas`", baseline, 0.1, note)
    yield Measurement("`icimark.validate`, 12 genes", called, "`import pandas`", baseline, 0.1)
