"""R's answers come from reference/make_values.R."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import fisher_exact

from icimark.pairs.impute import impute_knn
from icimark.stats.fdr import benjamini_hochberg
from icimark.stats.fisher import fisher_power, fisher_table, significant

R = json.loads((Path(__file__).parent / "reference" / "values.json").read_bytes())


@pytest.mark.parametrize("case", R["fisher"])
def test_every_table_has_the_p_of_fisher_test(case):
    assert_allclose(fisher_table(case["n1"], case["n2"]), case["p"], rtol=1e-11)


def test_large_groups_have_scipys_p():
    table = fisher_table(1000, 500)
    for x, y in [(801, 400), (900, 400), (1000, 480), (990, 100), (850, 500)]:
        expected = fisher_exact([[x, 1000 - x], [y, 500 - y]]).pvalue
        assert_allclose(table[x, y], expected, rtol=1e-9)


def test_a_p_of_exactly_alpha_is_not_significant():
    assert fisher_table(19, 1)[19, 0] == pytest.approx(1 / 20)
    assert not significant(fisher_table(19, 1)[19, 0], 0.05)
    assert significant(fisher_table(20, 1)[20, 0], 0.05)


def test_adjusting_cells_equals_p_adjust_on_every_test():
    q = benjamini_hochberg(fisher_table(8, 5).ravel(), np.ravel(R["adjusted"]["counts"]))
    assert_allclose(q, np.array(R["adjusted"]["q"], float).ravel(), rtol=1e-11)


@pytest.mark.parametrize("case", R["power"])
def test_power_is_rs_enumeration_and_within_the_error_of_statmod(case):
    (power,) = fisher_power(case["p1"], case["p2"], case["n1"], case["n2"], 0.05)
    assert power == pytest.approx(case["exact"], abs=1e-11)
    assert abs(power - case["statmod"]) < 4 * np.sqrt(power * (1 - power) / case["draws"])


@pytest.mark.parametrize("case", R["impute"]["results"])
def test_imputation_equals_impute_knn(case):
    values = np.array(R["impute"]["values"], float)
    assert_allclose(impute_knn(values, case["k"]), case["filled"], rtol=1e-12)
