"""The one reader of users' tables: text with any usual separator, gzipped or not, or xlsx."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from icimark.errors import IcimarkError
from icimark.inputs import limits
from icimark.inputs.columns import Columns, Table, as_categories, as_numbers
from icimark.inputs.files import GZIP, ZIP, open_text, reading, starts_with, unpacked_size
from icimark.inputs.header import COMMENTS, find_header
from icimark.inputs.workbook import sheet_as_text

_USUAL_MISSING = ["", "NA", "NaN", "N/A", "null"]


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
        with open_text(path) if self._sheet is None else io.StringIO(self._sheet) as text:
            self._header = find_header(text, self.where)
        self.names, self.first_rows = self._header.names, self._header.rows
        self.titles = self._header.titles
        if not self.first_rows:
            raise IcimarkError(f"{path}: the table has a header but no rows.")

    def read(self, text: Sequence[int], numbers: Sequence[int] = ()) -> Columns:
        # The estimate of the rows is rough, so only a file far past the limit is refused unread.
        self._check_size(unpacked_size(self._path) / self._header.row_characters / 2, len(numbers))
        # Numbers such as TRUE or 1,234.5 are read as text, which is several times slower.
        with suppress(pa.ArrowInvalid, _NotPlainError):
            return self._read(text, numbers, pa.float64())
        try:
            return self._read(text, numbers, pa.binary())
        except pa.ArrowInvalid as error:
            raise IcimarkError(
                f"{self.where}: this cannot be read as a table ({str(error)[:200]}). "
                "Check that each quote is closed, and that the file is UTF-8 text."
            ) from None

    def _read(self, text: Sequence[int], numbers: Sequence[int], as_type: pa.DataType) -> Columns:
        types = dict.fromkeys(text, pa.binary()) | dict.fromkeys(numbers, as_type)
        labels: list[list[pa.Array]] = [[] for _ in text]
        blocks, rows = [], 0
        for batch in self._batches(types, is_matrix=bool(numbers)):
            rows += len(batch)
            self._check_size(rows, len(numbers))
            for place, chunks in enumerate(labels):
                chunks.append(batch.column(place).dictionary_encode())
            if numbers and len(batch):
                values = batch.select(range(len(text), len(types)))
                is_text = as_type == pa.binary()
                blocks.append(self._from_text(values, batch) if is_text else _from_floats(values))
        return Columns(list(map(self._categories, labels)), _stack(blocks, rows, len(numbers)))

    def _check_size(self, rows: float, numbers: int) -> None:
        limits.check_limit(self.where, rows, limits.MATRIX_ROWS if numbers else limits.ROWS, "rows")
        limits.check_limit(self.where, rows * numbers, limits.MATRIX_VALUES, "values")

    def _batches(self, types: dict[int, pa.DataType], is_matrix: bool) -> Iterator[pa.RecordBatch]:
        """The chosen columns, in blocks of rows. Rows of another width are mended, and come last."""
        uneven: list[str] = []
        with reading(self.where), self._open() as stream:
            yield from self._parse(stream, self._header.lines, types, uneven)
        if mended := [row for line in uneven if (row := self._mend(line, is_matrix))]:
            text = io.StringIO()
            csv.writer(text, delimiter=self._header.separator).writerows(mended)
            yield from self._parse(pa.BufferReader(text.getvalue().encode()), 0, types, [])

    def _open(self) -> pa.NativeFile:
        if self._sheet is not None:
            return pa.BufferReader(self._sheet.encode())
        return pa.input_stream(self._path, "gzip" if starts_with(self._path, GZIP) else None)

    def _parse(
        self, stream: pa.NativeFile, skip: int, types: dict[int, pa.DataType], uneven: list[str]
    ) -> Iterator[pa.RecordBatch]:
        def set_aside(row: arrow_csv.InvalidRow) -> str:
            uneven.append(row.text)
            return "skip"

        header = self._header
        with arrow_csv.open_csv(
            stream,
            arrow_csv.ReadOptions(
                use_threads=False,
                block_size=min(max(1 << 21, int(200 * header.row_characters)), 1 << 27),
                skip_rows=skip,
                column_names=[str(place) for place in range(len(self.names))],
            ),
            arrow_csv.ParseOptions(
                delimiter=header.separator,
                quote_char='"' if header.quoted else False,
                newlines_in_values=header.quoted,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(
                include_columns=[str(place) for place in types],
                column_types={str(place): kind for place, kind in types.items()},
                null_values=_USUAL_MISSING,
                decimal_point="," if header.separator == ";" else ".",
            ),
        ) as reader:
            yield from reader

    def _mend(self, line: str, is_matrix: bool) -> list[str] | None:
        """Editors drop or add empty cells at the end of a row. Comments and notes give None."""
        if line.lstrip('" ').startswith(COMMENTS):
            return None
        self._check_quotes([line])
        quoting = csv.QUOTE_MINIMAL if self._header.quoted else csv.QUOTE_NONE
        try:
            row = next(csv.reader([line], delimiter=self._header.separator, quoting=quoting))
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
        if not chunks:
            return pd.Categorical([])
        column = pa.chunked_array(chunks).combine_chunks()
        texts = _decoded(column.dictionary)
        if self._header.quoted:
            self._check_quotes(texts)
        return as_categories(texts, column.indices.to_numpy())

    def _from_text(self, values: pa.RecordBatch, batch: pa.RecordBatch) -> np.ndarray:
        encoded = pa.concat_arrays(values.columns).dictionary_encode()
        codes = encoded.indices.to_numpy().reshape(values.num_columns, -1).T

        def place(row: int, column: int) -> str:
            label = _decoded(batch.column(0)[row : row + 1])[0]
            name = self.names[int(values.schema.names[column])]
            return f"{self.where}, row '{label}', column '{name}'"

        return as_numbers(_decoded(encoded.dictionary), codes, self.where, place)


def _decoded(column: pa.Array) -> list[str]:
    return [cell.decode(errors="replace") for cell in column.to_numpy(zero_copy_only=False)]


def _from_floats(values: pa.RecordBatch) -> np.ndarray:
    block = values.to_tensor(null_to_nan=True).to_numpy()
    if np.isinf(block).any():
        raise _NotPlainError
    return block


def _stack(blocks: list[np.ndarray], rows: int, columns: int) -> np.ndarray:
    """The blocks one below the other. Each is freed once copied, so the matrix is held once."""
    matrix = np.empty((rows, columns))
    while blocks:
        block = blocks.pop()
        matrix[rows - len(block) : rows] = block
        rows -= len(block)
    return matrix
