"""A cohort from one file or DataFrame, with no config: what `predict` scores."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from icimark.cohort import Cohort, CohortInfo, DataType, sample_table
from icimark.inputs.columns import Table
from icimark.inputs.expression import ExpressionOptions, to_expression
from icimark.inputs.frame import FrameTable
from icimark.inputs.lists import panel_genes, read_list
from icimark.inputs.matrix import holds_mutations, read_matrices
from icimark.inputs.mutations import (
    MUTATED_GENES,
    count_mutated_genes,
    read_mutations,
    with_samples,
)
from icimark.inputs.quality import Quality
from icimark.inputs.sample_ids import match_ids
from icimark.inputs.table import FileTable
from icimark.inputs.units import known_unit
from icimark.inputs.variants import VariantOptions, is_variant_list

Data: TypeAlias = str | Path | pd.DataFrame
Names: TypeAlias = str | Path | Iterable[str]
_NAME, _PANEL = "input", "panel"


def data_type_of(data: Data) -> DataType:
    """Mutations are a list of variants, or a matrix that is nearly all 0 and 1."""
    table = _table(data)
    is_mutations = is_variant_list(table, VariantOptions()) or holds_mutations(table)
    return "mutations" if is_mutations else "expression"


def expression_cohort(
    data: Data, unit: str | None = None, genes: Collection[str] | None = None
) -> tuple[Cohort, Quality]:
    """With no unit, one that the values leave in doubt raises UnknownUnitError.

    Args:
        genes: if given, only these current symbols are kept, which saves time and memory.
    """
    unit = None if unit is None else known_unit(unit)
    quality = Quality("expression")
    matrices = read_matrices(_table(data), quality)
    read = to_expression(matrices, ExpressionOptions(unit=unit, genes=genes), quality)
    samples = sample_table(pd.DataFrame(index=read.values.columns), _NAME)
    return Cohort(
        CohortInfo(_NAME, read.unit, orderable=read.orderable), samples, read.values
    ), quality


def mutation_cohort(
    data: Data, panel: Names | None = None, sequenced: Names | None = None
) -> tuple[Cohort, Quality]:
    """Exomes, unless `panel` lists the genes that were assayed.

    Args:
        sequenced: samples to add with no mutation, if the file has no variant of theirs.
    """
    quality = Quality("mutations")
    mutations = read_mutations(_table(data), VariantOptions(), quality, samples_apart=True)
    if sequenced is not None:
        listed = set(_names(sequenced))
        unmutated = listed - match_ids(listed, mutations.index).keys()
        quality.name("assumed", "sequenced samples with no variant", unmutated)
        mutations = with_samples(mutations, [*mutations.index, *unmutated])
    known = pd.DataFrame({"tmb": count_mutated_genes(mutations)})
    panels = {}
    if panel is not None:
        panels[_PANEL] = panel_genes(_names(panel), "The panel")
        known["panel"] = _PANEL
    info = CohortInfo(_NAME, tmb_unit=MUTATED_GENES)
    return Cohort(info, sample_table(known, _NAME), None, mutations, panels), quality


def _table(data: Data) -> Table:
    return FrameTable(data) if isinstance(data, pd.DataFrame) else FileTable(data)


def _names(names: Names) -> list[str]:
    return read_list(names) if isinstance(names, str | Path) else [str(name) for name in names]
