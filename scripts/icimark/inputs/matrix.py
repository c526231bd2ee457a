"""A table of genes and samples as a matrix, whichever way round it is written."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from icimark.errors import IcimarkError, listing, suggestion
from icimark.inputs import cells, limits
from icimark.inputs.columns import Table
from icimark.inputs.genes import best_ids, gene_share
from icimark.inputs.quality import Quality

_GENE_ID = re.compile(
    "(hugo|hgnc|ncbi|entrez|ensembl|external)?(genes?)?(symbols?|ids?|names?)?|idref|probe(set)?(id)?"
)
_LENGTH = re.compile("(gene|exon)?length(bp)?")
_ANNOTATION = re.compile(
    "chr(om(osome)?)?|seqnames?|start(position)?|end(position)?|stop|strand|width|effectivelength"
    "|(gene)?(bio)?type|description|transcriptids?|locus"
)
_UNNAMED = re.compile(r"|Unnamed: \d+|\.\.\.\d+|X(\.\d+)?")
_FEW = range(50)  # variants in one gene of one tumour
_SUMMARY = re.compile("(grand)?total|sum|mean|average")


@dataclass(frozen=True)
class Matrix:
    where: str
    genes: list[str]  # as written
    samples: list[str]
    values: np.ndarray  # genes by samples
    lengths: np.ndarray | None = None  # of the genes, if the file has them

    def renamed(self, names: Mapping[str, str]) -> Self:
        """Only the samples that have a new name, under it. Each name must then be distinct."""
        places = [place for place, sample in enumerate(self.samples) if sample in names]
        samples = [names[self.samples[place]] for place in places]
        _check_samples(samples, self.where)
        values = self.values if len(places) == len(self.samples) else self.values[:, places]
        return replace(self, samples=samples, values=values)


def read_matrices(
    table: Table,
    quality: Quality,
    gene_column: str | None = None,
    probes: Mapping[str, str] | None = None,
    blank_is_zero: bool = False,
) -> list[Matrix]:
    """The matrix in a table, or several if tables with genes of their own stand side by side.

    With `blank_is_zero`, a matrix in which no cell is 0 has its empty cells read as 0.
    """
    names = table.names
    labels = _label_columns(table, gene_column)
    lengths = [p for p in range(1, len(names)) if len(names[p]) < 16 and _is(_LENGTH, names[p])]
    numbers = [place for place in range(len(names)) if place not in labels]
    if len(numbers) == len(lengths):
        raise IcimarkError(
            f"{table.where}: no column has numbers. Its columns are: {listing(names)}. "
            "A matrix needs a header, a column of ids, and columns of values."
        )
    text, values = table.read(labels, numbers)
    if not len(values):
        raise IcimarkError(f"{table.where}: no row has as many cells as the header.")
    quality.name("dropped", "lines above the header", table.titles)
    columns = dict(zip(labels, text, strict=True))
    at = {place: index for index, place in enumerate(numbers)}

    matrices = []
    for block in _side_by_side(names, labels):
        ids = {p: np.asarray(columns[p]).tolist() for p in block if p in columns}
        data = [p for p in block if p in at and p not in lengths]
        length = next((values[:, at[p]] for p in block if p in at and p in lengths), None)
        if data:
            part = values if len(data) == len(numbers) else values[:, [at[p] for p in data]]
            across = [names[p] for p in data]
            matrix = _oriented(table, ids, across, part, length, gene_column, probes)
            if blank_is_zero and not (part == 0).any():
                is_named = np.array([not _UNNAMED.fullmatch(name) for name in matrix.samples])
                matrix.values[np.isnan(matrix.values) & is_named] = 0
            matrices.append(_without_blanks(matrix, quality))
    _check_samples([sample for matrix in matrices for sample in matrix.samples], table.where)
    return matrices


def holds_mutations(table: Table) -> bool:
    """Whether a matrix has only small whole numbers, nearly all of them 0 or 1."""
    labels = set(_label_columns(table, None))
    first = {cell for place, cell in enumerate(table.first_rows[0]) if place not in labels}
    if any(cells.parse_number(cell, ",") not in (None, *_FEW) for cell in first):
        return False  # which spares most files of expression a second reading
    values = read_matrices(table, Quality(), blank_is_zero=True)[0].values
    known = values[~np.isnan(values)]
    return bool(np.isin(known, _FEW).all() and np.count_nonzero(known > 1) < values.size / 5)


def _is(pattern: re.Pattern[str], name: str) -> bool:
    return bool(name and pattern.fullmatch(cells.fold(name) or "?"))


def _label_columns(table: Table, gene_column: str | None) -> list[int]:
    """The first column, those named like ids or annotation, and those that are mostly text."""
    labels = [0]
    first_rows = table.first_rows[: max(5, 20_000 // len(table.names))][:30]
    distinct = {cell for row in first_rows for cell in row[1:]}
    words = {cell for cell in distinct if not cells.looks_numeric(cell)}
    missing = {cell for cell in words if cells.is_missing(cell)}
    for place, column in enumerate(zip(*first_rows, strict=True)):
        name = table.names[place]
        filled = [cell in words for cell in column if cell not in missing]
        is_text = 2 * sum(filled) > len(filled)
        if place and (is_text or _is(_GENE_ID, name) or _is(_ANNOTATION, name)):
            labels.append(place)
    if gene_column is not None:
        place_of_genes = cells.find_name(table.names, [gene_column])
        if place_of_genes is None:
            hint = suggestion(gene_column, table.names[:200])
            raise IcimarkError(f"{table.where}: there is no column '{gene_column}'. {hint}")
        labels = sorted({*labels, place_of_genes})
    return labels


def _side_by_side(names: list[str], labels: list[int]) -> Iterator[range]:
    """A further table starts at a column of genes that follows an unnamed one, or precedes values."""
    start, is_label = 0, set(labels)
    for place in labels[1:]:
        follows_values = any(p not in is_label and names[p] for p in range(start + 1, place))
        precedes_values = any(p not in is_label for p in range(place + 1, len(names)))
        if _is(_GENE_ID, names[place]) and follows_values and precedes_values:
            after_gap = _UNNAMED.fullmatch(names[place - 1])
            if after_gap or cells.fold(names[place]).rstrip("0123456789") == cells.fold(names[0]):
                yield range(start, place)
                start = place
    yield range(start, len(names))


def _oriented(
    table: Table,
    labels: dict[int, list[str]],
    across: list[str],
    values: np.ndarray,
    lengths: np.ndarray | None,
    gene_column: str | None,
    probes: Mapping[str, str] | None,
) -> Matrix:
    """Genes are on the side whose names look more like genes."""
    _check_header(across, table.where)
    named = None if gene_column is None else cells.find_name(table.names, [gene_column])
    if named in labels:
        labels = {named: labels[named]}
    labels = _informative(table.names, labels)

    def share(ids: list[str]) -> float:
        return gene_share(ids) if probes is None else float(np.mean([i in probes for i in ids]))

    shares = {place: share(ids) if ids else 0.0 for place, ids in labels.items()}
    down, along = max(shares.values()), share(across)
    # Numbered samples pass for Entrez ids. If both sides might be genes, the longer is.
    is_unclear = abs(along - down) < 0.15 and along > 0
    if named is None and (len(across) > len(values) if is_unclear else along > down):
        return Matrix(table.where, across, next(iter(labels.values())), values.T)
    best_first = sorted(shares, key=lambda place: -shares[place])
    ids = [labels[place] for place in best_first if shares[place] >= min(down, 0.2)]
    genes = best_ids(ids) if down and probes is None else ids[0]
    return Matrix(table.where, genes, across, values, lengths)


def _informative(names: list[str], labels: dict[int, list[str]]) -> dict[int, list[str]]:
    """Without coordinates and row numbers, which would pass for Entrez ids."""

    def is_numbering(place: int) -> bool:
        is_unnamed = _UNNAMED.fullmatch(names[place]) or cells.fold(names[place]) in ("index", "no")
        return bool(is_unnamed) and all(cell.isdigit() for cell in labels[place] if cell)

    usable = [p for p in labels if not _is(_ANNOTATION, names[p]) or names[p] == "Description"]
    others = [p for p in usable if not is_numbering(p)]
    return {place: labels[place] for place in others or usable or labels}


def _check_header(names: list[str], where: str) -> None:
    fractions = [name for name in names if re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*", name)]
    if 2 * len(fractions) > len(names) and any(len(name) > 5 for name in fractions):
        raise IcimarkError(
            f"{where}: the first row has values ({listing(names, 3)}), not names. Add a header."
        )


def _without_blanks(matrix: Matrix, quality: Quality) -> Matrix:
    """Without empty rows and columns, rows with no id, and a spreadsheet's totals."""
    is_empty = np.isnan(np.fmax.reduce(matrix.values, axis=0, initial=np.nan))
    empty = [name for name, gone in zip(matrix.samples, is_empty, strict=True) if gone]
    quality.name(
        "dropped", "samples with no values", [n for n in empty if not _UNNAMED.fullmatch(n)]
    )
    totals = [name for name in matrix.samples if _is(_SUMMARY, name)]
    totals += [name for name in matrix.genes if name.lower() in ("total", "sum", "grand total")]
    quality.name("dropped", "totals", totals)
    samples = np.flatnonzero(~is_empty & [name not in totals for name in matrix.samples])
    genes = np.flatnonzero([bool(name) and name not in totals for name in matrix.genes])
    blank = [place for place, name in enumerate(matrix.genes) if not name]
    quality.count(
        "dropped", "values with no gene", np.nan_to_num(matrix.values[blank]).any(1).sum()
    )
    if not (len(genes) and len(samples)):
        raise IcimarkError(f"{matrix.where}: the table has no values.")
    values = matrix.values if len(genes) == len(matrix.genes) else matrix.values[genes]
    return Matrix(
        matrix.where,
        [matrix.genes[place] for place in genes],
        [matrix.samples[place] for place in samples],
        values if len(samples) == len(matrix.samples) else values[:, samples],
        None if matrix.lengths is None else matrix.lengths[genes],
    )


def _check_samples(samples: list[str], where: str) -> None:
    limits.check_limit(where, len(samples), limits.SAMPLES, "samples")
    cells.check_decoded(samples, where)
    if "" in samples:
        raise IcimarkError(f"{where}: some values have no sample's name. Name them or remove them.")
    if repeated := sorted(name for name, count in Counter(samples).items() if count > 1):
        raise IcimarkError(
            f"{where}: these samples appear more than once: {listing(repeated)}. "
            "Give each its own name, or remove the copies."
        )
