import zipfile

import pytest

from icimark.core.tsv import read_tsv
from small_study import AWKWARD_NAMES, finish, write_study
from support import ROOT, snakemake

pytestmark = pytest.mark.workflow


def test_the_slurm_profile_scatters_the_long_jobs_and_groups_the_short(tmp_path):
    plan = finish(tmp_path, write_study(tmp_path), "-n", "--profile", ROOT / "profiles/slurm")
    assert "scatteritem=4-of-4" in plan
    assert "Group job" in plan


def test_it_runs_in_another_directory(finished, tmp_path):
    config = write_study(tmp_path / "elsewhere")
    finish(tmp_path, config, "pairs", "--directory", tmp_path / "elsewhere")
    made = tmp_path / "elsewhere" / "my results" / "models" / "mine.json"
    assert made.read_bytes() == (finished.results / "models" / "mine.json").read_bytes()


def test_it_runs_as_a_module_of_another_workflow(finished, tmp_path):
    (tmp_path / "Snakefile").write_text(
        f"module icimark:\n    snakefile: {str(ROOT / 'Snakefile')!r}\n    config: config\n\n"
        "use rule * from icimark as icimark_*\n"
    )
    finish(tmp_path, write_study(tmp_path, whole=True), "icimark_all", workflow=tmp_path)
    made = tmp_path / "my results" / "verdicts.tsv"
    assert made.read_bytes() == (finished.results / "verdicts.tsv").read_bytes()


def test_snakemakes_own_report_has_categories_and_captions(finished, copy):
    finish(copy, finished.config, "--report", "report.zip")
    with zipfile.ZipFile(copy / "report.zip") as archive:
        page = archive.read("report/report.html").decode()
    assert "Gene pairs" in page
    assert "The gap between the apparent AUC" in page


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"piars": {}}, "Did you mean 'pairs'?"),
        ({"pairs": {"mine": {"train": "frist"}}}, "Did you mean 'first'?"),
        ({"exclude": ["secnd"]}, "Did you mean 'second'?"),
        ({"featured": ["mien"]}, "Did you mean 'mine'?"),
        ({"saved_models": ["none.json"]}, "none.json"),
        ({"pairs": {"tmb": {"train": "first"}}, "featured": []}, "Two models have the name tmb"),
    ],
)
def test_a_mistake_in_the_config_stops_the_run_before_any_job(tmp_path, change, message):
    run = snakemake(tmp_path, write_study(tmp_path) | change)
    assert run.returncode != 0
    assert message in run.stderr
    assert "Traceback" not in run.stderr
    assert not (tmp_path / "my results").exists()


def test_awkward_names_stay_text(finished):
    assert set(AWKWARD_NAMES) <= set(read_tsv(finished.results / "scores.tsv")["sample"])
    for table in finished.results.rglob("*.tsv"):
        assert not {"=1+1"} & set(table.read_text().replace("\n", "\t").split("\t")), table
    page = (finished.results / "report.html").read_text()
    assert "&lt;i&gt;Simulated&lt;/i&gt; &amp; small" in page
    assert "<b>x</b>" not in page


def test_a_config_of_mutations_alone_runs_only_what_applies(tmp_path):
    entry = write_study(tmp_path)["cohorts"]["second"]
    finish(tmp_path, {"cohorts": {"mine": {"mutations": entry["mutations"]}}})
    results = tmp_path / "results"
    models = set(read_tsv(results / "scores.tsv")["model"])
    assert {"tmb", "leukocyte_proliferation"} <= models
    assert not models & {"pairs15", "ifn_gamma"}
    assert read_tsv(results / "sources.tsv")["location"].tolist() == [entry["mutations"]]
