"""The one reader of users' tables: text with any usual separator, gzipped or not, or xlsx."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from icimark.errors import IcimarkError
from icimark.inputs import cells, limits
from icimark.inputs.columns import Columns, Table, as_categories, as_numbers
from icimark.inputs.files import ZIP, open_text, starts_with, unpacked_size
from icimark.inputs.header import COMMENTS, dialect, find_header
from icimark.inputs.workbook import sheet_as_text

_USUAL_MISSING = ["", "NA", "NaN", "N/A", "null"]
_BLOCK_CHARACTERS, _BLOCK_ROWS = 2_000_000, 200  # at least; Arrow pays for each column of a block
_MOST_LINES_IN_A_CELL = 1_000


def read_table(path: str | Path, sheet: str | None = None) -> pd.DataFrame:
    """Every cell of a file as text; an empty one is ""."""
    return FileTable(path, sheet).to_frame()


class _NotPlainError(Exception):
    """A number that only the careful reading can judge."""


class FileTable(Table):
    def __init__(self, path: str | Path, sheet: str | None = None) -> None:
        self.where = str(path)
        self._path = Path(path)
        self._sheet = sheet_as_text(self._path, sheet) if starts_with(path, ZIP) else None
        with self._open() as text:
            self._header = find_header(text, self.where)
        self.names, self.first_rows = self._header.names, self._header.rows
        self.titles = self._header.titles
        if not self.first_rows:
            raise IcimarkError(f"{path}: the table has a header but no rows.")

    def read(self, text: Sequence[int], numbers: Sequence[int] = ()) -> Columns:
        # The estimate is rough, so only a file far past the limit is refused unread.
        self._check_size(self._likely_rows / 2, len(numbers))
        # Numbers such as TRUE or 1,234.5 are read as text, which is several times slower.
        with suppress(pa.ArrowInvalid, _NotPlainError):
            return self._read(text, numbers, pa.float64())
        try:
            return self._read(text, numbers, pa.string())
        except pa.ArrowInvalid as error:
            raise IcimarkError(
                f"{self.where}: this cannot be read as a table ({str(error)[:200]}). "
                "Check that each quote is closed."
            ) from None

    @cached_property
    def _likely_rows(self) -> float:
        return unpacked_size(self._path) / self._header.row_characters

    @cached_property
    def _decimal(self) -> str | None:
        """The decimal mark, if the first rows show it."""
        seen = {cell for row in self.first_rows for cell in row[:50]}
        marks = {cells.shown_decimal_mark([cell]) for cell in seen} - {None}
        return marks.pop() if len(marks) == 1 else None  # a label such as `1,2` may mislead

    def _open(self) -> AbstractContextManager[TextIO]:
        return open_text(self._path) if self._sheet is None else io.StringIO(self._sheet)

    def _read(self, text: Sequence[int], numbers: Sequence[int], as_type: pa.DataType) -> Columns:
        types = dict.fromkeys(text, pa.string()) | dict.fromkeys(numbers, as_type)
        labels: list[list[pa.Array]] = [[] for _ in text]
        # Memory is only taken as rows fill it, so ample room costs nothing and spares a copy.
        matrix, rows = np.empty((int(1.25 * self._likely_rows), len(numbers))), 0
        for batch in self._batches(types, is_matrix=bool(numbers)):
            rows += len(batch)
            self._check_size(rows, len(numbers))
            for place, chunks in enumerate(labels):
                chunks.append(batch.column(place))
            if numbers and len(batch):
                values = batch.select(range(len(text), len(types)))
                is_text = as_type == pa.string()
                block = self._from_text(values, batch) if is_text else _from_floats(values)
                matrix = _with_room(matrix, rows)
                matrix[rows - len(batch) : rows] = block
        return Columns(list(map(self._categories, labels)), matrix[:rows])

    def _check_size(self, rows: float, numbers: int) -> None:
        limits.check_limit(self.where, rows, limits.MATRIX_ROWS if numbers else limits.ROWS, "rows")
        limits.check_limit(self.where, rows * numbers, limits.MATRIX_VALUES, "values")

    def _blocks(self) -> Iterator[bytes]:
        """The text below the header, in pieces that end where a row does."""
        size = min(max(_BLOCK_CHARACTERS, int(_BLOCK_ROWS * self._header.row_characters)), 1 << 27)
        with self._open() as text:
            for _ in range(self._header.lines):
                text.readline()
            while block := text.read(size):
                pieces = [block, text.readline(limits.LINE_CHARACTERS + 1)]
                longest = limits.LINE_CHARACTERS
                limits.check_limit(self.where, len(pieces[1]), longest, "characters in a line")
                quotes = sum(piece.count('"') for piece in pieces) if self._header.quoted else 0
                while quotes % 2 and len(pieces) < _MOST_LINES_IN_A_CELL:
                    pieces.append(text.readline(longest))
                    quotes += pieces[-1].count('"')
                yield "".join(pieces).encode()

    def _batches(self, types: dict[int, pa.DataType], is_matrix: bool) -> Iterator[pa.RecordBatch]:
        """The chosen columns of each block. Its rows of another width are mended, and follow it."""
        header = self._header
        uneven: list[str] = []

        def set_aside(row: arrow_csv.InvalidRow) -> str:
            uneven.append(row.text)
            return "skip"

        reading = arrow_csv.ReadOptions(
            use_threads=False, column_names=[str(place) for place in range(len(self.names))]
        )
        parsing = arrow_csv.ParseOptions(
            delimiter=header.separator,
            quote_char='"' if header.quoted else False,
            newlines_in_values=header.quoted,
            invalid_row_handler=set_aside,
        )
        converting = arrow_csv.ConvertOptions(
            include_columns=[str(place) for place in types],
            column_types={str(place): kind for place, kind in types.items()},
            null_values=_USUAL_MISSING,
            decimal_point=self._decimal or ("," if header.separator == ";" else "."),
            check_utf8=False,
        )

        def parse(block: bytes) -> list[pa.RecordBatch]:
            reading.block_size = len(block) + 1
            table = arrow_csv.read_csv(pa.py_buffer(block), reading, parsing, converting)
            return table.to_batches()

        for block in self._blocks():
            uneven.clear()
            yield from parse(block)
            if mended := [row for line in uneven if (row := self._mend(line, is_matrix))]:
                text = io.StringIO()
                csv.writer(text, delimiter=header.separator).writerows(mended)
                yield from parse(text.getvalue().encode())

    def _mend(self, line: str, is_matrix: bool) -> list[str] | None:
        """Editors drop or add empty cells at the end of a row. Comments and notes give None."""
        if line.lstrip('" ').startswith(COMMENTS):
            return None
        self._check_quotes([line])
        try:
            row = next(csv.reader([line], **dialect(self._header.separator, self._header.quoted)))
        except csv.Error as error:
            raise IcimarkError(
                f"{self.where}: the row {line[:60]!r} is damaged: {error}."
            ) from None
        width = len(self.names)
        if not any(map(str.strip, row[1:])) and (is_matrix or not row[0].strip()):
            return None
        # Missing values of a matrix are written out, so there a short row has lost some.
        lost = is_matrix and any(self.names[len(row) :])
        if lost or any(map(str.strip, row[width:])):
            raise IcimarkError(
                f"{self.where}: the row that starts {line[:60]!r} has {len(row):,} cells, but the "
                f"header has {width:,}. Check for a cut-off file, or a separator inside a cell."
            )
        return (row + [""] * width)[:width]

    def _check_quotes(self, texts: Iterable[str]) -> None:
        """A quote that is never closed swallows the rows after it."""
        separators = max(1, len(self.names) - 1)
        for text in texts:
            lines = text.splitlines()
            if len(lines) > 1 and lines[-1].count(self._header.separator) >= separators:
                raise IcimarkError(
                    f"{self.where}: a quote is not closed, near {lines[0][:60]!r}. "
                    "Close it or remove it."
                )

    def _categories(self, chunks: list[pa.Array]) -> pd.Categorical:
        column = pa.chunked_array(chunks, pa.string()).dictionary_encode().combine_chunks()
        texts = column.dictionary.to_pylist()
        if self._header.quoted:
            self._check_quotes(texts)
        if self._decimal == "," and self._header.separator == ";":
            texts = list(map(cells.without_grouping_points, texts))
        return as_categories(texts, column.indices.to_numpy())

    def _from_text(self, values: pa.RecordBatch, batch: pa.RecordBatch) -> np.ndarray:
        encoded = pa.concat_arrays(values.columns).dictionary_encode()
        codes = encoded.indices.to_numpy().reshape(values.num_columns, -1).T

        def place(row: int, column: int) -> str:
            label = batch.column(0)[row].as_py()
            name = self.names[int(values.schema.names[column])]
            return f"{self.where}, row '{label}', column '{name}'"

        texts = [cells.clean(text) for text in encoded.dictionary.to_pylist()]
        decimal = self._decimal or cells.decimal_mark(
            texts, self.where, self._header.separator == ";"
        )
        return as_numbers(texts, codes, decimal, place)


def _from_floats(values: pa.RecordBatch) -> np.ndarray:
    block = values.to_tensor(null_to_nan=True).to_numpy()
    if np.isinf(block).any():
        raise _NotPlainError
    return block


def _with_room(matrix: np.ndarray, rows: int) -> np.ndarray:
    if rows <= len(matrix):
        return matrix
    larger = np.empty((2 * rows, matrix.shape[1]))
    larger[: len(matrix)] = matrix
    return larger
