"""The tables that rules write and read, each held to its schema in resources/tables.yaml.

A table's name is its path under the results folder without `.tsv`, as `pairs/pairs15/funnel`.

In memory, text is `object` and numbers are `float64`. Integers are `int64` and flags are `bool`,
unless a value is missing: then they are `float64` and `object`, which can hold NaN.
"""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from pandas.api.types import infer_dtype

from icimark.core.not_run import require
from icimark.core.paths import RESOURCES
from icimark.core.tsv import read_tsv, stack, write_tsv

_LONG = 500_000  # rows
_NUMERIC = {"integer", "floating", "mixed-integer-float"}
# What pandas may infer of the values of each type of column.
_INFERRED = {"text": {"string"}, "integer": _NUMERIC, "number": _NUMERIC, "flag": {"boolean"}}


def conform(name: str, table_or_rows: pd.DataFrame | Iterable[Any] = ()) -> pd.DataFrame:
    """The table with all its schema's columns, in their order and of their types.

    Args:
        name: the table's name.
        table_or_rows: a DataFrame, whose index is kept; or DataFrames, which are stacked; or
            rows, as dicts or named tuples. Columns that they lack are filled with NaN.

    Raises:
        ValueError: if the schema has no such column, or a value is of the wrong type.
    """
    return pd.DataFrame(_typed_columns(name, _as_frame(table_or_rows)))


def write_table(
    table: pd.DataFrame | Iterable[Any],
    results_folder: str | Path,
    name: str,
    *,
    simulated: bool = False,
) -> None:
    """Check a table, given in any form that `conform` takes, and write it."""
    path = Path(results_folder, f"{name}.tsv")
    path.parent.mkdir(parents=True, exist_ok=True)
    checked = _joined(_typed_columns(name, _as_frame(table)))
    write_tsv(marked_simulated(checked) if simulated else checked, path)


def marked_simulated(table: pd.DataFrame) -> pd.DataFrame:
    """With `simulated` true in every row. A new column comes last, so that the others stay put."""
    marked = table.copy(deep=False)  # `assign` would copy every column
    marked["simulated"] = True
    return marked


def read_table(results_folder: str | Path, name: str) -> pd.DataFrame:
    """Read a table by its schema's types. Raises NotRunError if a placeholder stands there."""
    path = Path(results_folder, f"{name}.tsv")
    require([path])
    text = [column for column, kind in _schema(name).items() if kind == "text"]
    table = read_tsv(path, text)
    is_marked = "simulated" in table and table["simulated"].eq(True).all()
    if is_marked and "simulated" not in _schema(name):
        del table["simulated"]
    return _joined(_typed_columns(name, table))


@cache
def _schemas() -> dict[str, dict[str, str]]:
    entries = yaml.load((RESOURCES / "tables.yaml").read_bytes(), yaml.CSafeLoader)
    return {
        path: {column: kind for run in runs for column, kind in run.items()}
        for path, runs in entries.items()
    }


def _schema(name: str) -> dict[str, str]:
    for path, schema in _schemas().items():
        if path.count("/") == name.count("/") and fnmatchcase(name, path):
            return schema
    raise ValueError(f"There is no table {name} in tables.yaml.")


def _as_frame(table_or_rows: pd.DataFrame | Iterable[Any]) -> pd.DataFrame:
    if isinstance(table_or_rows, pd.DataFrame):
        return table_or_rows
    items = list(table_or_rows)
    return stack(items) if items and isinstance(items[0], pd.DataFrame) else pd.DataFrame(items)


def _typed_columns(name: str, table: pd.DataFrame) -> dict[str, pd.Series]:
    schema = _schema(name)
    types = {column: kind for column, kind in schema.items() if "*" not in column}
    for column in table.columns.difference(types, sort=False):
        pattern = next((pattern for pattern in schema if fnmatchcase(str(column), pattern)), None)
        if pattern is None:
            raise ValueError(f"The table {name} has no column {column!r} in tables.yaml.")
        types[column] = schema[pattern]
    absent = {column: pd.Series(np.nan, table.index) for column in types if column not in table}
    return {c: _typed(table.get(c, absent.get(c)), kind, name) for c, kind in types.items()}


def _joined(columns: dict[str, pd.Series]) -> pd.DataFrame:
    """Copied into one block, short columns are faster. Long ones would need thrice their size."""
    return pd.DataFrame(columns, copy=max(map(len, columns.values())) < _LONG)


def _typed(values: pd.Series, kind: str, table: str) -> pd.Series:
    if kind == "any":
        return values
    present = values.to_numpy()
    if not (known := pd.notna(present)).all():
        present = present[known]
    fits = not len(present) or infer_dtype(present) in _INFERRED[kind]
    if not fits or (kind == "integer" and pd.Series(present).mod(1).ne(0).any()):
        raise ValueError(
            f"In the table {table}, the column {values.name!r} is of type {kind}, "
            f"but has the values {pd.unique(present)[:5].tolist()}."
        )
    complete = len(present) == len(values)
    dtypes = {
        "text": "object",
        "integer": "int64" if complete else "float64",
        "number": "float64",
        "flag": "bool" if complete else "object",
    }
    return values if values.dtype == dtypes[kind] else values.astype(dtypes[kind])
