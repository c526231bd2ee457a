"""A change reruns what depends on it and no more, and nothing stale reaches the report."""

import re
import shutil
import subprocess
import sys

import pytest
import yaml

from icimark.core.tsv import read_tsv
from small_study import finish, table_hashes
from support import ROOT, copy_workflow, snakemake_command

pytestmark = pytest.mark.workflow


def rules_to_run(folder, config, **options):
    return set(re.findall(r"^(?:local)?rule (\w+):", finish(folder, config, "-n", **options), re.M))


def test_a_second_run_does_nothing(finished, copy):
    assert "Nothing to be done" in finish(copy, finished.config)


def test_a_changed_setting_reruns_its_own_model_only(finished, copy):
    config = finished.config | {"pairs": {"mine": {"train": "first", "reversal": 0.8}}}
    rules = rules_to_run(copy, config)
    assert {"train_pairs_mine", "score", "report_page"} <= rules
    assert not rules & {"fetch", "train_processes"}


@pytest.mark.parametrize(
    ("change", "reruns", "stays"),
    [
        (
            {"combined": {"both": {"train": "first", "features": ["own", "age"]}}},
            {"train_combined_both", "score"},
            {"train_consensus", "validate_signatures", "score_immune_cells"},
        ),
        (
            {"biology": {"immune_cells": "own", "deconvolution": []}},
            {"score_immune_cells", "relate_measures"},
            {"score", "train_combined_both", "compare_models"},
        ),
    ],
)
def test_a_changed_setting_reruns_what_reads_it(finished, copy, change, reruns, stays):
    rules = rules_to_run(copy, finished.config | change)
    assert reruns | {"report_page"} <= rules
    assert not rules & (stays | {"fetch", "cohort", "train_pairs_mine", "train_processes"})


def test_a_changed_input_file_reaches_the_scores(finished, copy):
    table = copy / "my data" / "second_samples.csv"
    table.write_text(table.read_text().replace(",PD,", ",PR,", 1))
    before = read_tsv(finished.results / "performance.tsv").set_index(["model", "cohort"])
    finish(copy, finished.config)
    after = read_tsv(copy / "my results" / "performance.tsv").set_index(["model", "cohort"])
    gained = (after["n_responders"] - before["n_responders"])["mine"]
    assert gained.to_dict() == {"first": 0, "second": 1}


def test_a_new_order_of_cohorts_is_scored_again(finished, copy):
    """A patient whom two cohorts share counts in the first."""
    command = snakemake_command(copy, finished.config, "-n")
    config = yaml.safe_load(command[-1].read_text())
    config["cohorts"] = dict(reversed(config["cohorts"].items()))
    command[-1].write_text(yaml.safe_dump(config, sort_keys=False))
    assert "rule score:" in subprocess.check_output(command, cwd=copy, text=True)


def test_an_older_file_in_place_of_a_saved_model_is_scored_again(finished, copy):
    shipped, saved = ROOT / "resources" / "models", copy / "saved.json"
    config = finished.config | {"saved_models": str(saved)}
    shutil.copy2(shipped / "pairs15.json", saved)
    finish(copy, config, "my results/scores.tsv")
    shutil.copy2(shipped / "clinical.json", saved)
    assert "rule score:" in finish(copy, config, "my results/scores.tsv", "-n")


def test_a_changed_library_module_reruns_the_stages_that_can_import_it(finished, copy, tmp_path):
    workflow = copy_workflow(tmp_path / "workflow")
    assert not rules_to_run(copy, finished.config, workflow=workflow)

    with (workflow / "scripts/icimark/analysis/performance.py").open("a") as module:
        module.write("\nCHANGED = True\n")
    rules = rules_to_run(copy, finished.config, workflow=workflow)
    assert {"validate", "report_page"} <= rules
    assert not rules & {"fetch", "train_pairs_mine", "train_processes"}


def test_two_configs_in_one_folder_never_mix(finished, copy):
    """The other config has other data under the same cohort name, and the same results folder."""
    entry = {key: finished.config["cohorts"]["second"][key] for key in ("samples", "expression")}
    finish(copy, {"results": "my results", "shipped_models": False, "cohorts": {"first": entry}})
    results = copy / "my results"
    scores = read_tsv(results / "scores.tsv")
    assert scores["sample"].str.fullmatch(r"B\d+").all()
    assert not {"mine", "tmb", "best_forest"} & set(scores["model"])
    page = (results / "report.html").read_text()
    assert "best_forest" not in page
    assert 'id="pairs"' not in page

    finish(copy, finished.config)
    assert finished.tables.items() <= table_hashes(results).items()


def test_a_new_signature_retrains_nothing_but_a_changed_feature_does(demo):
    def rules_after(signatures):
        command = [sys.executable, "-m", "snakemake", "-n", "--configfile", "config/demo.yaml"]
        command += ["--config", f"signatures={signatures}"]
        plan = subprocess.check_output(command, cwd=ROOT, text=True)
        return set(re.findall(r"^rule (\w+):", plan, re.M))

    rules = rules_after("{another: [CXCL9, IDO1]}")
    assert {"write_own_signatures", "score", "report_page"} <= rules
    assert not [rule for rule in rules if re.match("fetch|cohort|train|re(fit|train)", rule)]
    assert "train_combined_rna_and_tmb" in rules_after("{my_signature: [CXCL9, IDO1]}")
