"""Jobs keep to their threads, and many can start at once."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from small_study import finish
from support import ROOT

pytestmark = pytest.mark.workflow

PROBE = """
import json
from pathlib import Path

import pyarrow, scipy.linalg, sklearn.ensemble, threadpoolctl
from _job import run

def main(job):
    pools = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
    Path(job.output[0]).write_text(json.dumps([*pools, pyarrow.cpu_count()]))

run(main)
"""
RULE = """
rule probe:
    output: "threads.json"
    log: "probe.log"
    threads: 1
    script: "scripts/probe.py"
"""
FIT = """
import numpy as np, pandas as pd
from icimark import PairDiscovery

X = pd.DataFrame(np.random.default_rng(0).random((20, 40)) + 1).rename(columns="G{}".format)
print(PairDiscovery().fit(X, np.arange(20) < 8).pairs_)
"""


def test_blas_openmp_and_arrow_use_the_threads_of_the_job(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "scripts" / "probe.py").write_text(PROBE)
    (tmp_path / "Snakefile").write_text(RULE)
    finish(tmp_path, {"unused": 1}, workflow=tmp_path, env={"OMP_NUM_THREADS": "8"})
    threads = json.loads((tmp_path / "threads.json").read_text())
    assert len(threads) >= 3
    assert set(threads) == {1}


def test_jobs_that_compile_at_once_share_a_cache_outside_the_installation(tmp_path):
    def start(**settings):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)} | settings
        options = {"cwd": ROOT / "scripts", "stdout": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "-c", FIT], env=environment, **options)

    jobs = [start() for _ in range(4)]
    printed = {job.communicate()[0] for job in jobs}
    assert [job.returncode for job in jobs] == [0] * 4
    assert len(printed) == 1

    later = start(NUMBA_DEBUG_CACHE="1").communicate()[0]
    assert "data loaded from" in later
    assert "data saved to" not in later
    assert not list((ROOT / "scripts").rglob("*.nbi"))
