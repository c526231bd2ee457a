import pytest

from icimark.config.load import load_config


def test_a_config_with_cohorts_runs_nothing_of_the_papers():
    config = load_config({"cohorts": {"mine": {"expression": "x.tsv"}}})
    assert list(config.cohorts) == ["mine"]
    assert (config.pairs, config.processes, config.claims) == ({}, None, False)
    assert "go_processes" in config.gene_sets  # to be named, and only then fetched


@pytest.mark.parametrize("given", [{}, {"extends": "papers", "cohorts": {"mine": {"geo": "GSE1"}}}])
def test_other_configs_change_the_papers(given):
    config = load_config(given | {"pairs": {"pairs15": {"reversal": 0.8}}})
    assert (config.pairs["pairs15"].reversal, config.pairs["pairs15"].train) == (0.8, ("GSE91061",))
    assert {"GSE91061", *given.get("cohorts", ())} <= set(config.cohorts)


@pytest.mark.parametrize(
    ("entry", "study"),
    [
        ({"geo": "GSE78220"}, "hugo"),
        ({"cbioportal": "mel_dfci_2019"}, "liu"),
        ({"geo": "GSE78220", "study": "other"}, "other"),
        ({"geo": "GSE1"}, None),
    ],
)
def test_a_source_that_trained_a_shipped_model_keeps_its_study(entry, study):
    assert load_config({"cohorts": {"mine": entry}}).cohorts["mine"].study == study
