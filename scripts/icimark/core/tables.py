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
from icimark.core.tsv import ROWS_AT_ONCE, read_tsv, stack, write_tsv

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
    table, schema = _as_frame(table_or_rows), _schema(name)
    types = {column: kind for column, kind in schema.items() if "*" not in column}
    for column in table.columns.difference(types, sort=False):
        pattern = next((pattern for pattern in schema if fnmatchcase(str(column), pattern)), None)
        if pattern is None:
            raise ValueError(f"The table {name} has no column {column!r} in tables.yaml.")
        types[column] = schema[pattern]
    empty = pd.Series(np.nan, table.index)
    return pd.DataFrame({c: _typed(table.get(c, empty), kind, name) for c, kind in types.items()})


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
    whole = _as_frame(table)
    with path.open("w", encoding="utf-8", newline="") as file:
        for start in range(0, len(whole) or 1, ROWS_AT_ONCE):
            rows = conform(name, whole.iloc[start : start + ROWS_AT_ONCE])
            write_tsv(marked_simulated(rows) if simulated else rows, file, header=not start)


def marked_simulated(table: pd.DataFrame) -> pd.DataFrame:
    """With `simulated` true in every row. A new column comes last, so that the others stay put."""
    return table.assign(simulated=True)


def read_table(results_folder: str | Path, name: str) -> pd.DataFrame:
    """Read a table by its schema's types. Raises NotRunError if a placeholder stands there."""
    path = Path(results_folder, f"{name}.tsv")
    require([path])
    text = [column for column, kind in _schema(name).items() if kind == "text"]
    table = read_tsv(path, text)
    if (
        "simulated" in table
        and "simulated" not in _schema(name)
        and table["simulated"].eq(True).all()
    ):
        table = table.drop(columns="simulated")
    return conform(name, table)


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


def _typed(values: pd.Series, kind: str, table: str) -> pd.Series:
    if kind == "any":
        return values
    present = values.to_numpy()
    if not (known := pd.notna(present)).all():
        present = present[known]
    fits = not len(present) or infer_dtype(present) in _INFERRED[kind]
    if not fits or (kind == "integer" and (present % 1 != 0).any()):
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
