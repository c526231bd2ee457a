import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

from analysis.scored import as_written, drawn, patients, results_of
from icimark.analysis.biology.associations import correlations, mutation_effects
from icimark.analysis.biology.by_call import by_call
from icimark.analysis.biology.contrast import differential_expression
from icimark.analysis.biology.enrichment import Library, most_correlated
from icimark.analysis.biology.expression import References, expression_tables
from icimark.analysis.biology.measured import measured_genes
from icimark.analysis.biology.measures import measure_cohorts, value_tables
from icimark.analysis.biology.ssgsea import ssgsea
from icimark.analysis.stable_disease import stable_disease_calls
from icimark.analysis.survival.stable_disease import stable_disease_survival
from icimark.config.biology import BiologySettings, MutationEffectSettings
from icimark.config.survival import SurvivalSettings
from icimark.core.tsv import read_tsv
from support import make_cohort, snakemake

GENES = [f"G{index:03}" for index in range(300)]
SETS = {"hot": GENES[:20], "other": GENES[20:60], "rest": GENES[60:], "absent": ["X1", "X2"]}


def expression_of(table):
    """The genes of the set `hot` rise with the score."""
    values = np.random.default_rng(0).normal(8, 1, (len(GENES), len(table)))
    values[:20] += 1.5 * table["score"].fillna(0).to_numpy()
    return pd.DataFrame(values, GENES, table.index)


def analyse(table, expression=None, sets=True):
    expression = expression_of(table) if expression is None else expression
    cohort = make_cohort("c", expression=expression, **table.filter(["sample_type", "timepoint"]))
    references = References({"m": GENES[:2]}, {"sets": SETS} if sets else {})
    settings = BiologySettings(checkpoints=["G000", "G100", "X1"], correlated_genes=18)
    measures = measure_cohorts([cohort], {}, SETS if sets else {}, settings)
    values, results = value_tables(as_written("biology/measures", measures)), results_of(table)
    return expression_tables(results, [cohort], references, settings) | by_call(
        results, ["m"], values, "auto"
    )


def all_tables(table, **options):
    results = results_of(table)
    tables = stable_disease_survival(results, ["m"], SurvivalSettings())
    return (
        tables | {"stable_disease_calls": stable_disease_calls(results)} | analyse(table, **options)
    )


def test_ssgsea_ignores_the_order_of_genes_and_samples_even_with_ties():
    expression = expression_of(patients(70)).round()  # more samples than go to gseapy at once
    shuffled = expression.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=0)
    pd.testing.assert_frame_equal(ssgsea(shuffled, SETS).sort_index(), ssgsea(expression, SETS))


def test_ssgsea_keeps_small_sets_odd_names_and_the_case_of_symbols():
    expression = expression_of(patients(3)).rename(index={"G000": "C1orf112"})
    scores = ssgsea(expression, {"a__b, 1": ["C1orf112", "G001"], "none": ["C1ORF112"]})
    assert scores["a__b, 1"].notna().all() and scores["none"].isna().all()


def test_measured_genes_are_mostly_above_zero_and_have_no_gaps():
    rows = {"kept": [1, 2, 3, 0], "rare": [1, 2, 0, 0], "gap": [1, 2, 9, np.nan]}
    cohort = make_cohort(expression=pd.DataFrame(rows, index=list("abcd")).T)
    assert measured_genes(cohort, 0.7).T.to_dict("list") == {
        "gap": [1, 2, 9, 2],
        "kept": [1, 2, 3, 0],
    }


def test_the_planted_cell_type_and_checkpoint_are_higher_in_those_called_responders():
    table = patients()
    tables = analyse(table)
    cells, genes = (tables[name].set_index("feature") for name in ("immune_cells", "checkpoints"))
    assert cells.loc["hot", "q"] < 1e-6 and cells.loc["hot", "z_high"] > 0
    assert cells.loc["absent", "note"] == genes.loc["X1", "note"] == "not measured"
    values, high = expression_of(table).loc["G000"], table["score"] > 0
    expected = stats.mannwhitneyu(values[high], values[~high], method="exact").pvalue
    assert list(genes.loc["G000", ["p", "q"]]) == approx([expected, 2 * expected])
    assert genes.loc["G000", "median_high"] == approx(values[high].median())


def test_a_patient_counts_once_at_each_timepoint():
    table = patients(patient=[*map(str, range(20))] * 4, timepoint=["pre"] * 40 + ["on"] * 40)
    rows = analyse(table)["checkpoints"].query("feature == 'G000'")
    assert list(rows["timepoint"]) == ["pre", "on"]
    assert list(rows["n_high"] + rows["n_low"]) == [20, 20]


def test_enrichment_is_fishers_test_against_the_measured_annotated_genes():
    measured = [*GENES[:100], "UNANNOTATED"]
    library = Library({**SETS, "small": GENES[:3]}, measured, sizes=(10, 50))
    found = library.test([*GENES[:8], *GENES[58:60], GENES[200], "UNANNOTATED"]).set_index("term")
    tables = {"hot": [[8, 12], [2, 78]], "other": [[2, 38], [8, 52]]}
    p = [stats.fisher_exact(table, alternative="greater").pvalue for table in tables.values()]
    assert found["p"].to_dict() == approx(dict(zip(tables, p, strict=True)))
    assert list(found["q"]) == approx(multipletests([*p, 1], method="fdr_bh")[1][:2])
    assert tuple(found.loc["hot", ["overlap", "set_size", "fold"]]) == (8, 20, 4)
    assert library.test([]).empty and Library({}, measured, (10, 50)).test(GENES).empty


def test_the_most_correlated_genes_are_those_of_brute_force():
    expression = expression_of(patients(30))
    expression.loc["G299"] = 1.0
    found = most_correlated(expression, ["G000", "G050", "X1"], 25)
    r = expression.drop("G299").T.corr()[["G000", "G050"]].drop(["G000", "G050"])
    assert list(found["gene"]) == list(r.abs().max(axis=1).nlargest(25).index)
    best = found.iloc[-1]
    expected = stats.pearsonr(expression.loc[best["gene"]], expression.loc[best["model_gene"]])
    assert (best["r"], best["p"]) == approx(tuple(expected))


def test_the_genes_correlated_with_the_model_are_enriched_in_the_planted_set():
    tables = analyse(patients())
    assert set(tables["correlated_genes"]["gene"]) == set(GENES[2:20])
    terms = tables["enrichment"].query("gene_list == 'correlated genes' and q < 0.05")
    assert list(terms["term"]) == ["hot"]


def test_stable_disease_differs_from_responders_and_not_from_progressors():
    table = patients(60, response=["SD", "PD", "PR"] * 20, score=[-1, -1, 1] * 20)
    tables = all_tables(table)
    lists = tables["gene_lists"].set_index("gene_list")
    assert tuple(lists.loc["SD against responders", ["n", "n_terms"]]) == (40, 1)
    assert lists.loc["SD against non-responders", "n_genes"] == 0
    genes = tables["stable_disease_genes"].query("against == 'responders' and log2_change < -2")
    assert set(genes["gene"]) == set(GENES[:20])
    shown = drawn("biology", tables)["Gene lists and their enriched terms"].data
    assert (
        shown.set_index("gene_list")["leading_term"]["stable disease against responders"] == "hot"
    )


@pytest.mark.parametrize("n_genes", [0, 1, 9_001])
def test_differential_expression_agrees_with_scipy_however_many_genes_there_are(n_genes):
    expression = pd.DataFrame(np.random.default_rng(0).normal(size=(n_genes, 110)))
    found = differential_expression(expression, range(60), range(60, 110)).sort_values("gene")
    values = expression.to_numpy()
    p = stats.mannwhitneyu(values[:, :60], values[:, 60:], axis=1).pvalue
    assert list(found["gene"]) == list(range(n_genes))
    assert found["p"].to_numpy() == approx(p)
    assert found["q"].to_numpy() == approx(stats.false_discovery_control(p))


def test_the_models_genes_are_compared_between_primary_and_metastatic_tumours():
    table = patients(sample_type=["metastatic", "metastatic", "primary", None] * 20)
    expression = expression_of(table)
    expression.loc["G001", table["sample_type"] == "metastatic"] += 4
    rows = analyse(table, expression)["sample_type"].set_index("feature")
    assert list(rows["q"] < 0.05) == [False, True] and rows.loc["G001", "auc"] > 0.9
    assert tuple(rows.loc["G001", ["n_metastatic", "n_primary"]]) == (40, 20)


@pytest.mark.parametrize(
    ("table", "note"),
    [
        (patients(1, response="SD"), "one group is empty"),
        (patients(call="responder", response="SD"), "one group is empty"),
        (patients(2, score=[-1, 1]), "not measured"),
    ],
)
@pytest.mark.parametrize("sets", [True, False])
def test_tiny_and_one_sided_cohorts_give_reasons_and_can_be_drawn(table, note, sets):
    tables = all_tables(table, sets=sets)
    assert tables["checkpoints"]["note"].str.contains(note).any()
    assert "Immune differences in each cohort" in drawn("biology", tables)


def test_a_model_with_no_scores_has_nothing_to_show():
    tables = all_tables(patients(score=np.nan))
    assert all(table.empty for table in tables.values()) and not drawn("biology", tables)


def values_of(table, **columns):
    return {"v": pd.DataFrame({"cohort": "c", "sample": table.index, **columns})}


def test_scores_are_correlated_within_each_cancer_type():
    table = patients(cancer_type=["a", "b"] * 40)
    follows = (table["score"] * np.tile([1, -1], 40)).to_numpy()
    found = correlations(results_of(table), ["m"], values_of(table, follows=follows, flat=0.0))
    rows = found.set_index(["feature", "cancer_type"])
    assert rows.loc["follows", "rho"].to_dict() == approx({"a": 1, "b": -1})
    assert set(rows.loc["flat", "note"]) == {"not estimable: no variation"}


def test_names_that_look_like_numbers_stay_text():
    table = patients()
    found = correlations(results_of(table), ["m"], values_of(table, **{"01": table["score"]}))
    tables = all_tables(table) | {
        "correlations": found,
        "mutation_effects": mutation_effects([], [], {}),
    }
    assert list(drawn("biology", tables)["Scores of m against v"].data["feature"]) == ["01"]


def test_a_gene_off_a_panel_is_not_counted_as_wild_type():
    mutated = np.arange(30) < 10
    mutations = pd.DataFrame({"CTNNB1": mutated}, index=patients(30).index)
    cohort = make_cohort(
        "c",
        mutations=mutations,
        panels={"small": ["TP53"]},
        panel=[None] * 22 + ["small"] * 8,
        cancer_type="SKCM",
    )
    tests = [
        MutationEffectSettings(gene="CTNNB1", values="v", cancer_types=["SKCM", "SKMC"]),
        MutationEffectSettings(gene="NEVER", values="v"),
    ]
    rows = mutation_effects([cohort], tests, values_of(mutations, cells=mutated * 1.0))
    assert tuple(rows.loc[0, ["n_mutated", "n_wild_type", "auc"]]) == (10, 12, 1)
    assert "Did you mean 'SKCM'" in rows["note"][1] and "mutation in NEVER" in rows["note"][2]


def test_with_no_gene_sets_named_the_report_is_told_the_setting_to_add():
    assert "immune_cells: immune_cells" in BiologySettings().not_asked_for()["immune infiltration"]
    assert "deconvolution: true" in BiologySettings().not_asked_for()["cell fractions"]
    every = BiologySettings(deconvolution=True, immune_cells="cells", enrichment="terms")
    assert not every.not_asked_for()


@pytest.mark.workflow
@pytest.mark.parametrize(
    ("cohort", "interprets"),
    [
        ({"expression": {"file": "data.tsv", "unit": "tpm"}}, True),
        ({"mutations": "data.tsv"}, False),
    ],
)
def test_a_config_of_cohorts_alone_fetches_no_gene_sets(tmp_path, cohort, interprets):
    (tmp_path / "data.tsv").touch()
    config = {"cohorts": {"mine": cohort}, "mirror": str(tmp_path)}
    run = snakemake(tmp_path, config, "results/figures/biology", "--dry-run")
    assert run.returncode == 0, run.stdout + run.stderr
    assert ("rule interpret_calls" in run.stdout) == interprets
    assert not any(block in run.stdout for block in ("gene_sets", "cell_ref", "sample_values"))


@pytest.mark.workflow
def test_the_demo_runs_every_analysis_and_finds_what_was_planted(demo):
    tables = {path.stem: read_tsv(path) for path in (demo / "biology").glob("*.tsv")}
    assert len(tables) == 19 and all(len(table) for table in tables.values())
    for name in ("immune_cells", "checkpoints"):
        raised = tables[name].query("model == 'pairs' and p < 0.05 and auc > 0.5")
        assert "sim_array" in set(raised["cohort"])
        found = set(raised.query("q < 0.05")["cohort"])
        assert {"sim_geo", "sim_counts", "sim_cbio", "sim_tcga_rna"} <= found
    assert (tables["mutation_effects"]["q"] < 0.05).any()
    planted = "feature == 'Simulated T cells'"
    pooled = tables["outcomes_pooled"].query(f"{planted} and by == 'overall' and measure == 'auc'")
    assert pooled["low"].item() > 0.5 and pooled["q"].item() < 0.001
    change = tables["changes"].query(planted).squeeze()
    assert change["median_change"] > 0 and change["q"] < 0.001 and change["response_q"] > 0.05
    assert tables["fractions"]["simulated"].all()
