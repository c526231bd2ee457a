"""Reading a cohort's expression and mutations as its settings say."""

from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path

import pandas as pd

from icimark.config.cohorts import ExpressionSettings, MutationSettings, PreprocessingSettings
from icimark.config.sources import Source
from icimark.errors import IcimarkError
from icimark.inputs.expression import with_genes_of_probes
from icimark.inputs.matrix import Matrix, read_matrices
from icimark.inputs.mutations import read_mutations
from icimark.inputs.quality import Quality
from icimark.inputs.table import FileTable
from icimark.inputs.variants import VariantOptions
from icimark.sources.geo import Series, probe_genes, read_series

PathOf = Callable[[Source], Path]


def expression_matrices(
    settings: ExpressionSettings, series: Series | None, path_of: PathOf, quality: Quality
) -> list[Matrix]:
    """From the file if there is one, or else from the series, where each platform has its own."""
    given: dict[str, str] = {}
    for source in settings.probes:
        given |= probe_genes(FileTable(path_of(source)))
    if settings.file:
        series = read_series(path_of(settings.file))
        if series is None:
            series = Series(pd.DataFrame(), {"": FileTable(path_of(settings.file), settings.sheet)})
    if series is None or not series.values:
        raise IcimarkError(
            "There are no expression values: give `expression.file`, or, for a GEO series that "
            "keeps them in a supplementary file, that file's name as `expression.name`."
        )
    matrices = []
    for platform, table in series.values.items():
        probes = given or None
        is_covered = any(row[0] in given for row in table.first_rows)
        if platform in series.platforms and not is_covered:
            probes = probe_genes(series.platforms[platform])
        for matrix in read_matrices(table, quality, settings.gene_column, probes):
            matrices.append(with_genes_of_probes(matrix, probes, quality) if probes else matrix)
    return matrices


def with_names(matrix: Matrix, names: dict[str, str]) -> Matrix:
    """Only the samples that have a new name, under it."""
    places = [place for place, sample in enumerate(matrix.samples) if sample in names]
    values = matrix.values if len(places) == len(matrix.samples) else matrix.values[:, places]
    return replace(matrix, samples=[names[matrix.samples[p]] for p in places], values=values)


def mutation_matrix(
    settings: MutationSettings, rules: PreprocessingSettings, path_of: PathOf, quality: Quality
) -> pd.DataFrame:
    assert settings.file, "the layout gives every source a file of mutations"
    options = {field.name: getattr(settings, field.name) for field in fields(VariantOptions)}
    table = FileTable(path_of(settings.file), settings.sheet)
    return read_mutations(table, VariantOptions(**options), quality, rules.current_symbols)
