"""A config's `signatures` are tested on the run's own cohorts."""

import pandas as pd
import pytest

from browser import everything_in
from icimark.analysis.validation import TABLES, Compendium, validate_biomarkers
from icimark.core.cohort import Cohort
from icimark.core.tables import read_table
from icimark.data.signatures import read_signatures
from icimark.plan import plan
from small_study import SIGNATURE

pytestmark = pytest.mark.workflow


def test_the_run_has_the_librarys_answer_on_a_page_that_the_report_holds(finished):
    config, results = finished.config, finished.results
    assert plan.TABLES["validate_signatures"] == list(TABLES)
    summary = read_table(results, "validation/summary").set_index("signature")
    compendium = Compendium.of(Cohort.load(results / "cohorts" / c) for c in config["cohorts"])
    expected = validate_biomarkers(read_signatures(SIGNATURE), compendium)["validation/summary"]
    columns = ["n", "auc", "random_p", "os_hazard_ratio"]
    pd.testing.assert_series_equal(
        summary[columns].loc["own"], expected[columns].iloc[0], check_names=False
    )
    assert summary.loc["tuned", ["cohorts", "left_out"]].tolist() == [1, "first"]

    page, report = ((results / name).read_text() for name in ("validation.html", "report.html"))
    assert summary.loc["own", "sentence"] in page
    assert page in everything_in(results / "report.html")
    assert f"AUC {summary.loc['own', 'auc']:.2f}" in report
    assert "<b>Simulated data.</b>" in page
    assert str(finished.folder) not in page
