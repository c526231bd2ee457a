"""`icimark run` as a user meets it, on the smallest config."""

import os
import pty
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
import yaml

from icimark.core.tsv import read_tsv
from icimark.models.shipped import shipped_files
from support import snakemake

pytestmark = pytest.mark.workflow

COMMAND = [sys.executable, "-m", "icimark", "run"]


def write_config(folder, *cohorts, **more):
    for name in cohorts:
        rows = [f"{name}{i},{i},{'PR' if i % 3 else 'PD'}" for i in range(12)]
        (folder / f"{name}.csv").write_text("\n".join(["sample,tmb,response", *rows]))
    entries = {name: {"samples": f"{name}.csv", "columns": {"tmb": "tmb"}} for name in cohorts}
    config = {"shipped_models": False, "cohorts": entries, **more}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return config


def run(folder, *options):
    """The exit code, and all that was printed."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    done = subprocess.run([*COMMAND, *options], cwd=folder, check=False, **pipes)
    return done.returncode, done.stdout


def whole_log(folder):
    return "".join(log.read_text() for log in folder.glob(".snakemake/log/*"))


@contextmanager
def in_a_job(folder, stderr=subprocess.PIPE):
    """A run, and the process of its `cohort` job, which is held still once it has begun."""
    write_config(folder, "mine")
    options = {"cwd": folder, "stderr": stderr, "text": True, "start_new_session": True}
    with psutil.Popen([*COMMAND, "cohorts"], env=os.environ | {"TERM": "xterm"}, **options) as main:
        try:
            while not (folder / "results/logs/cohort/mine.log").exists():
                assert main.poll() is None
                time.sleep(0.01)
            job = main.children(recursive=True)[-1]
            job.suspend()
            yield main, job
        finally:
            with suppress(ProcessLookupError):
                os.killpg(main.pid, signal.SIGKILL)


def test_a_run_ends_with_its_findings_and_sets_aside_what_left_the_config(tmp_path):
    results = tmp_path / "results"
    write_config(tmp_path, "mine", "gone")
    code, text = run(tmp_path)
    assert code == 0, text
    assert len(text.splitlines()) < 40
    assert "jobs done" in text
    assert text.endswith(f"The report is {results / 'report.html'}\n")
    assert "rule cohort:" in whole_log(tmp_path)
    assert "rule cohort:" not in text

    code, again = run(tmp_path.parent, "--directory", tmp_path)
    assert "Nothing to be done" in again
    assert again.split("\n\n")[2:] == text.split("\n\n")[1:]

    config = write_config(tmp_path, "mine")
    assert "rule score:" in run(tmp_path, "-n")[1]
    assert (results / "cohorts/gone").exists()
    plain = snakemake(tmp_path, config)
    assert plain.stderr.endswith(f"The report is {results / 'report.html'}\n")
    [moved] = results.glob("outdated/*")
    assert read_tsv(moved / "quality/gone.tsv")["cohort"].eq("gone").all()
    left = {path.parent.name for path in results.rglob("gone*") if moved not in path.parents}
    assert left == {"downloads", "download"}
    assert (results / "quality/mine.tsv").exists()


def test_a_bad_config_is_the_last_thing_printed_with_no_secret(tmp_path):
    write_config(tmp_path, "mine", piars={})
    code, text = run(tmp_path, "--config", "mirror=http://me:hunter2@127.0.0.1:9/a")
    assert code == 1
    assert text.count("Did you mean 'pairs'?") == 1
    assert text.endswith("Did you mean 'pairs'?\n")
    assert "hunter2" not in text + whole_log(tmp_path)
    assert not (tmp_path / "results").exists()


def test_an_unreadable_file_is_the_last_thing_printed_once(tmp_path):
    write_config(tmp_path, cohorts={"mine": {"expression": {"file": "a.tsv", "unit": "tpm"}}})
    (tmp_path / "a.tsv").write_text("gene\ta\tb\nCD8A\t1\tmany\nCD4\t2\t3\n")
    code, text = run(tmp_path, "cohorts", "--retries", "1")
    assert code == 1
    assert text.count("not a finite number") == 1
    assert "not a finite number" in text.partition("\nError: ")[2]
    assert len(text.splitlines()) < 10


def test_a_killed_job_is_named_with_its_log(tmp_path):
    with in_a_job(tmp_path) as (main, job):
        job.kill()
        text = main.communicate()[1]
    assert main.returncode == 1
    assert "`cohort mine` failed: it was killed, most likely for lack of memory" in text
    assert text.endswith(f"{tmp_path / 'results/logs/cohort/mine.log'}\n")


def test_a_terminal_has_a_bar_and_ctrl_c_ends_in_one_line(tmp_path):
    screen, terminal = pty.openpty()
    with in_a_job(tmp_path, terminal) as (main, job):
        os.close(terminal)
        shown = b""
        while b"cohort mine" not in shown:
            shown += os.read(screen, 4096)
        os.killpg(main.pid, signal.SIGINT)
        job.resume()
        with suppress(OSError):  # how Linux says that the other end is closed
            while more := os.read(screen, 4096):
                shown += more
        assert main.wait() == 1
    os.close(screen)
    assert b"1/3" in shown
    assert b"Traceback" not in shown
    assert shown.decode().splitlines()[-1].startswith("Error: Interrupted.")


def test_a_lock_clears_itself_only_when_the_run_and_its_jobs_are_gone(tmp_path):
    with in_a_job(tmp_path) as (main, job):
        main.kill()
        code, text = run(tmp_path, "cohorts")
        assert code == 1
        assert "locked by another run" in text
        job.kill()
    half_written = tmp_path / "results/quality/mine.tsv"
    half_written.write_text("coh")
    (tmp_path / "results/cohorts/mine").mkdir()
    code, text = run(tmp_path, "cohorts")
    assert code == 0, text
    assert "Cleared the lock" in text
    assert read_tsv(half_written)["cohort"].eq("mine").all()


def test_options_that_run_no_job_print_what_snakemake_does(tmp_path):
    write_config(tmp_path, "mine")
    code, text = run(tmp_path, "--unlock")
    assert (code, text.splitlines()[-1]) == (0, "Unlocked working directory.")


@pytest.mark.parametrize("place", ["cohorts/mine/clinical.csv", "samples.tsv"])
def test_a_file_of_the_users_where_an_output_goes_is_not_overwritten(tmp_path, place):
    file = tmp_path / "study" / place
    file.parent.mkdir(parents=True)
    file.write_text(table := "sample,response\na,PR\nb,PD\n")
    write_config(tmp_path, results="study", cohorts={"mine": {"samples": str(file)}})
    code, text = run(tmp_path)
    assert code == 1
    assert text.splitlines()[-1].startswith(f"Error: The config reads {file}, which this run")
    assert file.read_text() == table
    assert not list(tmp_path.glob(".snakemake/locks/*"))


def test_the_refits_of_an_earlier_config_can_be_read_where_they_are(tmp_path):
    refits = tmp_path / "results/models/process_refits"
    refits.mkdir(parents=True)
    shutil.copy(shipped_files()["pairs15"][0], refits)
    write_config(tmp_path, "mine", saved_models=["results/models/process_refits"])
    code, text = run(tmp_path, "-n", "--forceall")
    assert code == 0, text
    assert "refit_processes" not in text


def test_targets_may_follow_the_options_after_two_hyphens_as_in_snakemake(tmp_path):
    write_config(tmp_path, "mine")
    code, text = run(tmp_path, "-n", "--configfile", "config.yaml", "--", "cohorts")
    assert code == 0, text
    assert "rule cohort:" in text
    assert "rule score:" not in text


def test_a_mistaken_option_is_one_line(tmp_path):
    code, text = run(tmp_path, "--quiet", "cohorts")
    [line] = text.splitlines()
    assert code == 1
    assert line.startswith("Error: argument --quiet")
