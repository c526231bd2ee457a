"""However a run is split, disturbed or resumed, it ends with the same tables."""

import contextlib
import os
import random
import resource
import signal
import subprocess
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from small_study import finish, table_hashes, write_study
from support import snakemake, snakemake_command

pytestmark = pytest.mark.workflow

KILLED_IN = [
    *("read_cell_reference/cells", "score_immune_cells", "relate_measures"),
    *("train/combined_both", "train/consensus", "take_outside_scores/tool", "compare_models"),
    *("validate_signatures", "validation_page"),
]


def test_cores_batches_hash_seed_and_input_order_change_no_byte(finished, tmp_path):
    config = write_study(tmp_path, shuffled=True, whole=True) | {"batches": 3}
    finish(tmp_path, config, "--cores", "1", env={"PYTHONHASHSEED": "12345"})
    assert len(finished.tables) > 60
    assert table_hashes(tmp_path / config["results"]) == finished.tables


class SlowFiles(SimpleHTTPRequestHandler):
    sending = threading.Event()

    def copyfile(self, source, output):
        with contextlib.suppress(ConnectionError):
            while piece := source.read(40_000):
                output.write(piece)
                self.sending.set()
                time.sleep(0.03)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path):
    handler = partial(SlowFiles, directory=tmp_path / "my data")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


@contextlib.contextmanager
def killed_afterwards(folder, config, *arguments):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    command = snakemake_command(folder, config, *arguments)
    with subprocess.Popen(command, cwd=folder, start_new_session=True, **quiet) as run:
        try:
            yield run
        finally:
            os.killpg(run.pid, signal.SIGKILL)


def test_a_run_killed_at_random_moments_resumes_to_the_same_tables(finished, tmp_path, server):
    """Each run ends soon after a job of KILLED_IN begins or, for the first four, at any moment."""
    config, moments = write_study(tmp_path, base=server, whole=True), random.Random(0)
    with killed_afterwards(tmp_path, config):
        assert SlowFiles.sending.wait(120)  # in the middle of a download
    finish(tmp_path, config, "--unlock")

    logs = [tmp_path / config["results"] / "logs" / f"{job}.log" for job in KILLED_IN]
    lifetimes = [moments.uniform(3, 9) for _ in range(4)]
    while logs := [log for log in logs if not log.exists()]:
        end = time.monotonic() + (lifetimes.pop() if lifetimes else 600)
        with killed_afterwards(tmp_path, config, "--nolock") as run:
            while time.monotonic() < end and not any(log.exists() for log in logs):
                assert run.poll() is None
                time.sleep(0.02)
            time.sleep(moments.uniform(0, 0.6))
    finish(tmp_path, config)
    assert table_hashes(tmp_path / config["results"]) == finished.tables


@pytest.mark.parametrize("lost", ["cohorts/first", "report.html"])
def test_a_full_disk_leaves_nothing_that_counts_as_done(finished, copy, lost):
    """A limit on file size fails a write half way, as a full disk does."""
    output = copy / finished.config["results"] / lost
    subprocess.run(["rm", "-r", output], check=True)
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (250_000, 250_000))
    run = snakemake(copy, finished.config, output.relative_to(copy), preexec_fn=limit)
    assert run.returncode != 0
    assert "File too large" in run.stderr
    assert not output.exists()
    finish(copy, finished.config, "all", output.relative_to(copy))
    assert table_hashes(copy / finished.config["results"]) == finished.tables
