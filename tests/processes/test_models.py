"""The saved models: that they are the screen's own, their refits, and their files."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

from icimark.config.processes import METHODS
from icimark.core.errors import IcimarkError, NotEstimableError
from icimark.models.files import load_model, save_model
from icimark.predictors.tmb import tmb_model
from icimark.processes.panels import distinct_panels, refits
from icimark.stats.log_odds import logistic
from icimark.stats.threshold import youden_threshold
from processes.studies import GENES, cohort, run, search
from support import ROOT

TRAINING, VALIDATION = cohort("a", 70, planted=0.3), cohort("b", 40, planted=0.3)
SEARCH = search(TRAINING, VALIDATION, sets={"PLANTED": GENES[:30]})


@pytest.fixture(scope="module")
def models():
    return run(SEARCH, permutations=19)[0]


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_scores_as_the_screen_did(models, method, tmp_path):
    save_model(models[f"best_{method}"], tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    sets, train = SEARCH.sets(["PLANTED"]), np.arange(70)
    [[expected]] = SEARCH.map_scores(np.asarray, method, sets, train)
    scores = pd.concat([model.score(TRAINING), model.score(VALIDATION)])["score"]
    np.testing.assert_array_equal(scores, expected)


@pytest.mark.parametrize("method", ["genetic", "forest", "boosting"])
def test_a_score_is_the_same_alone_and_in_any_order(models, method):
    model = models[f"best_{method}"]
    together = model.predict(VALIDATION)
    alone = pd.concat([model.predict(VALIDATION.take([sample])) for sample in together.index])
    pd.testing.assert_frame_equal(alone, together, check_exact=True)
    turned = replace(VALIDATION, mutations=VALIDATION.mutations.iloc[::-1, ::-1])
    pd.testing.assert_frame_equal(model.predict(turned).sort_index(), together, check_exact=True)


def test_contributions_add_up_to_the_score(models):
    def total(model):
        rows = model.explain(VALIDATION).groupby("sample")["contribution"].sum()
        return rows.reindex(VALIDATION.samples.index, fill_value=0)

    count, forest, boosting = (models[f"best_{name}"] for name in ("sum", "forest", "boosting"))
    forest_start = np.mean([tree.value[0] for tree in forest.trees])
    boosting_start = boosting.baseline + sum(tree.value[0] for tree in boosting.trees)
    for model, expected in (
        (count, total(count)),
        (forest, forest_start + total(forest)),
        (boosting, logistic(boosting_start + total(boosting))),
    ):
        np.testing.assert_allclose(model.score(VALIDATION)["score"], expected)


def test_a_forests_threshold_is_chosen_out_of_bag():
    found = search(TRAINING, sets={"P": GENES[:30]}, methods="forest", forest={"trees": 60})
    labels = TRAINING.samples["response"] == "PR"
    forest = RandomForestClassifier(60, max_depth=5, random_state=100, oob_score=True)
    out_of_bag = forest.fit(TRAINING.mutations[GENES[:30]], labels).oob_decision_function_[:, 1]
    expected = youden_threshold(labels, out_of_bag)
    assert run(found, 0, 0)[0]["best_forest"].threshold == pytest.approx(expected)


def on_panels(name="c", **panels):
    return cohort(name, len(panels), panel=list(panels), panels=panels)


def test_a_gene_off_the_panel_is_not_taken_for_wild_type(models):
    model = models["best_forest"]
    scored = model.score(on_panels(whole=GENES, part=GENES[2:]))
    assert list(scored["score"].isna()) == [False, True]
    assert list(scored["features_used"]) == [30, 28]
    with pytest.raises(NotEstimableError, match=r"2 of the 30 genes .* G000, G001"):
        model.score(on_panels(part=GENES[2:]))


def test_each_distinct_panel_gets_one_refit(models):
    first = on_panels(whole=GENES, none=GENES[50:], v1=GENES[:10], v2=GENES[:10] + GENES[50:])
    second = on_panels("d", **{"V1": GENES[5:20], "../x y": GENES[:3]})
    panels = distinct_panels([first, second])
    assert panels == distinct_panels([second, first, first])
    model = models["best_forest"]
    fits = {fit.name: fit for fit in refits(model, panels, SEARCH.data, SEARCH.settings)}
    assert list(fits) == [f"best_forest.{panel}" for panel in ("_x_y", "V1", "v1-2", "v2")]
    assert fits["best_forest.v1-2"].trees == fits["best_forest.v2"].trees

    refit, labels = fits["best_forest.V1"], TRAINING.samples["response"] == "PR"
    forest = RandomForestClassifier(15, max_depth=5, random_state=100)
    forest.fit(TRAINING.mutations[GENES[5:20]], labels)
    expected = forest.predict_proba(VALIDATION.mutations[GENES[5:20]])[:, 1]
    np.testing.assert_allclose(refit.score(VALIDATION)["score"], expected, 0, 1e-12)
    assert (refit.refit_of, refit.training) == (model.name, model.training)
    assert refit.estimate.auc == model.estimate.auc
    assert "not this refit's" in refit.estimate.method


def test_a_count_keeps_its_selected_genes_on_a_panel(models):
    model = models["best_greedy"]
    panel = frozenset(GENES) - {model.genes[0]}
    [refit] = refits(model, {"p": panel}, SEARCH.data, SEARCH.settings)
    assert refit.genes == model.genes[1:]


def test_tmb_calls_only_in_the_unit_of_its_threshold():
    genes = cohort("a", 3, tmb=[10, 20, 400], info={"tmb_unit": "mutated genes"})
    per_megabase = cohort("b", 2, tmb=[30, np.nan], info={"tmb_unit": "per Mb"})
    model = tmb_model([genes])
    assert list(model.predict(genes)["call"]) == ["non-responder", "non-responder", "responder"]
    assert model.predict(per_megabase)["call"].isna().all()
    np.testing.assert_array_equal(model.score(per_megabase)["score"], [30, np.nan])
    assert list(model.explain(per_megabase)["value"]) == [30]
    assert tmb_model([]).threshold is tmb_model([genes, per_megabase]).threshold is None


@pytest.mark.parametrize(
    "damage",
    [
        {"trees": []},
        {"features": ["A", "A"]},
        {"importances": []},
        {"baseline": 1e308},
        {"trees": [{"feature": [], "child": [], "value": []}]},
        {"trees": [{"feature": [0, -1], "child": [0, 0], "value": [0, 0]}]},
        {"trees": [{"feature": [0, -1], "child": [1, 0], "value": [0, 0]}]},
        {"trees": [{"feature": [0, -1, -1], "child": [1, 0, 0], "value": [0, 0]}]},
        {"trees": [{"feature": [-2, -1, -1], "child": [1, 0, 0], "value": [0, 0, 0]}]},
        {"trees": [{"feature": [10**30, -1, -1], "child": [1, 0, 0], "value": [0, 0, 0]}]},
    ],
)
def test_a_damaged_tree_is_refused_when_loaded(damage, tmp_path):
    content = json.loads((ROOT / "tests/models/format_1/trees.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(content | damage))
    with pytest.raises(IcimarkError, match="damaged"):
        load_model(tmp_path / "model.json")
