import re
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd
import pytest
import yaml

from icimark.audit.checks import Check
from icimark.core.cohort import SAMPLE_COLUMNS
from icimark.core.not_run import Failure, NotRunError, write_placeholder
from icimark.core.tables import conform, read_table, write_table
from support import ROOT

SCHEMAS = yaml.safe_load((ROOT / "resources/tables.yaml").read_text())
FUNNEL = "pairs/pairs15/funnel"
NOT_COLUMNS = {"path", "training", "selection", "seen_patient", "test", "fixed", "refitted"}
NOT_COLUMNS |= {"genes", "stable", "reversed_raw", "reversed_fdr", "candidates", "selected"}


def test_columns_come_in_the_order_of_the_schema_and_absent_ones_are_empty(tmp_path):
    write_table([{"count": 3.0, "model": "m"}, {"stage": "genes"}], tmp_path, FUNNEL)
    written = (tmp_path / f"{FUNNEL}.tsv").read_text()
    assert written == "model\tstage\tcount\tnote\nm\t\t3\t\n\tgenes\t\t\n"


def test_a_long_table_is_written_and_read_alike_and_the_callers_stays(tmp_path, monkeypatch):
    table = pd.DataFrame({"model": ["=m", "n", "o"], "stage": "genes", "count": [1, None, 3]})
    given, file = table.copy(), tmp_path / f"{FUNNEL}.tsv"
    write_table(table, tmp_path, FUNNEL, simulated=True)
    text, read = file.read_text(), read_table(tmp_path, FUNNEL)
    monkeypatch.setattr("icimark.core.tables._LONG", 2)
    write_table(table, tmp_path, FUNNEL, simulated=True)
    assert file.read_text() == text
    pd.testing.assert_frame_equal(read_table(tmp_path, FUNNEL), read)
    pd.testing.assert_frame_equal(table, given)


def test_rows_frames_and_named_tuples_give_the_same_table():
    rows = [Check("m", "a", 0.5), Check("m", "b", n=3)]
    expected = conform("audit", rows)
    assert expected["check"].tolist() == ["a", "b"]
    assert expected.equals(conform("audit", (row._asdict() for row in rows)))
    assert expected.equals(conform("audit", [pd.DataFrame([row]) for row in rows]))


def test_a_misspelt_column_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(ValueError, match=f"{FUNNEL} has no column 'cuont'"):
        write_table([{"cuont": 1}], tmp_path, FUNNEL)
    assert not list(tmp_path.rglob("*.tsv"))


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("sample", 1),
        ("score", "0.5"),
        ("score", True),
        ("features_used", 1.5),
        ("features_used", np.inf),
        ("seen", 1),
        ("seen", "True"),
    ],
)
def test_a_value_of_the_wrong_type_is_refused(column, value):
    with pytest.raises(ValueError, match=f"scores, the column '{column}'"):
        conform("scores", [{column: value}])


@pytest.mark.parametrize("name", ["score", "pairs/funnel", "quality/a/b"])
def test_an_unknown_table_is_refused(name):
    with pytest.raises(ValueError, match=f"no table {name} "):
        conform(name, [])


def test_further_columns_are_taken_only_where_the_schema_says_so():
    assert conform("chosen/subsets", [{"auc_a": 0.5}]).columns[-1] == "auc_a"
    assert conform("samples", [{"stage": "IV"}])["stage"].item() == "IV"
    with pytest.raises(ValueError, match="no column 'p_a'"):
        conform("chosen/subsets", [{"p_a": 0.5}])


@pytest.mark.parametrize("text", ["001", "1e3", "NA", "True", "=1+1"])
def test_text_is_read_back_as_it_was(tmp_path, text):
    write_table([{"therapy": text, "has_expression": False, "age": 61}], tmp_path, "samples")
    row = read_table(tmp_path, "samples").iloc[0]
    assert row[["therapy", "has_expression", "age"]].tolist() == [text, False, 61]


@pytest.mark.parametrize("path", SCHEMAS)
def test_an_empty_table_has_its_columns(path):
    listed = [column for run in SCHEMAS[path] for column in run if "*" not in column]
    assert list(conform(path.replace("*", "x"), [])) == listed


def test_an_empty_table_is_read_back_with_its_types(tmp_path):
    write_table([], tmp_path, "scores")
    dtypes = read_table(tmp_path, "scores").dtypes[["sample", "score", "features_used", "seen"]]
    assert dtypes.tolist() == [object, float, int, bool]


def test_a_placeholder_is_not_read_as_a_table(tmp_path):
    write_placeholder(tmp_path / "scores.tsv", {"cohort a": Failure("gone", "")}, folder=False)
    with pytest.raises(NotRunError):
        read_table(tmp_path, "scores")


def test_the_table_of_samples_has_the_columns_of_a_cohort():
    dtypes = conform("samples", []).dtypes
    for column, kind in SAMPLE_COLUMNS.items():
        assert (dtypes[column] == "object") == (kind is object), column


def test_documented_tables_and_columns_are_in_the_schema():
    """An item of docs/outputs.md starts with its files, and then names some of their columns."""
    page = (ROOT / "docs/outputs.md").read_text()
    items = re.findall(r"^- (`.*?`): (.*)$", page, re.M)
    assert len(items) > 20
    for files, text in items:
        columns = set()
        for name in re.findall(r"`([\w/<>]+)\.tsv`", f"{files} {text}"):
            # The page gives a table's name within its own folder, so several tables may fit it.
            name = re.sub(r"<\w+>", "*", name)
            paths = [path for path in SCHEMAS if fnmatchcase(f"/{path}", f"*/{name}")]
            assert paths, name
            columns.update(*(conform(path.replace("*", "x"), []) for path in paths))
        assert set(re.findall(r"`([a-z]\w*)`", text)) - NOT_COLUMNS <= columns, files
