"""TSV files: written the same way byte for byte, and safe to open in a spreadsheet.

Result tables go through `icimark.core.tables`, and users' files through `icimark.data.formats`.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import TextIO

import pandas as pd
from pandas.api.types import is_numeric_dtype

# A spreadsheet runs a cell that starts like this. An apostrophe in front keeps it text.
_FORMULA = re.compile(r"^('*[=+\-@\t\r])")
_QUOTED_FORMULA = re.compile(r"^'('*[=+\-@\t\r])")
_ROWS_AT_ONCE = 500_000  # while it is parsed, text takes several times its size


def write_tsv(table: pd.DataFrame, target: str | Path | TextIO) -> None:
    """Write the columns of a table, not its index. A missing value is an empty cell."""
    _replace_in_text(table, _FORMULA, r"'\1").to_csv(
        target, sep="\t", index=False, float_format="%.12g", lineterminator="\n"
    )


def read_tsv(path: str | Path, text: Iterable[str] = ()) -> pd.DataFrame:
    """Read back what `write_tsv` wrote. The `text` columns stay text, even if they hold `001`."""
    with pd.read_csv(
        path,
        sep="\t",
        dtype=dict.fromkeys(text, object),
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
        chunksize=_ROWS_AT_ONCE,
    ) as chunks:
        parts = [_replace_in_text(chunk, _QUOTED_FORMULA, r"\1") for chunk in chunks]
    if len(parts) == 1:
        return parts[0]
    columns = {name: pd.concat(part[name] for part in parts) for name in parts[0]}
    return pd.DataFrame(columns, copy=False)


def stack(tables: Iterable[pd.DataFrame], columns: Iterable[str] = ()) -> pd.DataFrame:
    """Tables one below the other, with `columns` first. No tables give an empty one."""
    parts = list(tables)
    names = list(dict.fromkeys([*columns, *(name for part in parts for name in part)]))
    # An empty column says nothing about the type of the whole. Tables of the same types are
    # joined first, as looking into each of many small ones takes longer than joining them.
    alike = groupby(filter(len, parts), key=lambda part: (list(part), list(part.dtypes)))
    filled = [_without_empty(pd.concat(run, ignore_index=True)) for _, run in alike]
    if not filled:
        return pd.DataFrame().reindex(columns=names)
    whole = filled[0] if len(filled) == 1 else pd.concat(filled, ignore_index=True)
    return whole.reindex(columns=names, copy=False)


def _without_empty(table: pd.DataFrame) -> pd.DataFrame:
    """Unlike `dropna`, it makes no copy."""
    for name in table.columns[table.isna().all()]:
        del table[name]
    return table


def _replace_in_text(
    table: pd.DataFrame, pattern: re.Pattern[str], replacement: str
) -> pd.DataFrame:
    def changes(values: pd.Series | pd.Index) -> dict[str, str]:
        matching = (
            text for text in values.unique() if isinstance(text, str) and pattern.match(text)
        )
        return {text: pattern.sub(replacement, text) for text in matching}

    table = table.copy(deep=False)
    for name, values in table.items():
        if not is_numeric_dtype(values) and (changed := changes(values)):
            table[name] = [changed.get(value, value) for value in values]
    changed = changes(table.columns)
    return table.rename(columns=changed) if changed else table
