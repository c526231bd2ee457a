import io
from contextlib import redirect_stdout

import numpy as np
import pandas as pd
import pytest

from icimark.data.formats.gene_table import gene_table
from icimark.predictors.tide import tide_scores
from support import make_cohort

tidepy = pytest.importorskip("tidepy.pred")


@pytest.fixture(scope="module")
def levels():
    table, random = gene_table(), np.random.default_rng(0)
    genes = table.symbol[table.coding]
    values = random.uniform(1, 8, (len(genes), 1)) + random.uniform(-1, 1, (len(genes), 12))
    return pd.DataFrame(values, genes, [f"s{number:02}" for number in range(12)])


def scores_of(levels, **columns):
    one = make_cohort(expression=levels, info={"unit": "tpm"}, **columns)
    return tide_scores([one]).set_index("sample")


def tidepys(levels, **settings):
    entrez = gene_table().entrez[gene_table().coding].astype(int)
    centred = levels.sub(levels.mean(axis=1), axis=0).set_axis(entrez)
    with redirect_stdout(io.StringIO()):
        return -tidepy.TIDE(centred, ignore_norm=True, **settings).loc[levels.columns, "TIDE"]


def test_scores_are_tidepys_on_centred_values_negated_and_in_sample_order(levels):
    found, expected = scores_of(levels), tidepys(levels, cancer="Other")
    np.testing.assert_allclose(found["score"], expected, atol=1e-9)
    assert (found["call"] == "responder").tolist() == (expected > 0).tolist()


def test_a_large_cohort_is_scored_as_tidepy_scores_it_at_once(levels):
    values = np.random.default_rng(1).uniform(1, 8, (len(levels), 201))
    many = pd.DataFrame(values, levels.index, [f"s{number:03}" for number in range(201)])
    np.testing.assert_allclose(scores_of(many)["score"], tidepys(many, cancer="Other"), atol=1e-9)


def test_biopsies_on_treatment_do_not_move_those_before_it(levels):
    mixed = scores_of(levels, timepoint=["pre"] * 9 + ["on"] * 3)  # three are too few for TIDE
    pd.testing.assert_frame_equal(mixed, scores_of(levels.iloc[:, :9]))


def test_each_sample_gets_the_setting_of_its_cancer(levels):
    found = scores_of(levels, cancer=["lung"] + ["melanoma"] * 9 + ["renal", None])["score"]
    lung, other = (tidepys(levels, cancer=name) for name in ("NSCLC", "Other"))
    assert lung.iloc[0] != pytest.approx(other.iloc[0])
    np.testing.assert_allclose(found, [lung.iloc[0], *other.iloc[1:]], atol=1e-9)


def test_only_patients_who_had_immunotherapy_are_pretreated(levels):
    # The two rules differ only for tumours with many cytotoxic T cells.
    hot = levels.copy()
    hot.loc[["CD8A", "CD8B", "GZMA", "GZMB", "PRF1"], hot.columns[:8]] += 9
    prior = ["ipilimumab", "Anti-CTLA4 + dacarbazine", "immunotherapy", None]
    prior += ["none", "platinum", "ipilimumab-naive", *[None] * 5]
    found = scores_of(hot, prior_therapy=prior, patient=[*"abcadefghijk"])["score"]
    naive, pretreated = (tidepys(hot, cancer="Other", pretreat=flag) for flag in (False, True))
    assert (naive != pretreated).iloc[:8].all()
    np.testing.assert_allclose(found, [*pretreated.iloc[:4], *naive.iloc[4:]], atol=1e-9)
