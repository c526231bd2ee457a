"""Which samples were sequenced and on which genes, and their tumour mutational burden."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from icimark.config.cohorts import MutationSettings
from icimark.errors import IcimarkError, listing
from icimark.inputs.cells import fold
from icimark.inputs.mutations import count_mutated_genes
from icimark.inputs.quality import Quality

_WHOLE = {"wxs", "wes", "wgs", "wxswgs", "exome", "wholeexome", "genome", "wholegenome"}


def assign_panels(stated: pd.Series, panels: Mapping[str, Sequence[str]]) -> pd.Series:
    """Each sample's key in `panels`, from what the sample table says. An exome has none."""
    if len(panels) == 1 and stated.isna().all():
        return pd.Series(next(iter(panels)), stated.index, dtype=object)
    if panels and stated.isna().any():
        raise IcimarkError(
            f"These samples have variants but no panel: {listing(stated.index[stated.isna()], 5)}. "
            "Give each one's panel, or `exome`, in a column named `panel`."
        )
    keys: dict[str, str | None] = dict.fromkeys(_WHOLE) | {fold(name): name for name in panels}
    if unknown := sorted(name for name in stated.dropna().unique() if fold(name) not in keys):
        raise IcimarkError(
            f"Samples were sequenced on panels whose genes are not given: {listing(unknown)}. "
            f"Add them as `mutations.panels: {{{unknown[0]}: genes.txt}}`; with `cbioportal`, a "
            "list of names will do. If they are exomes, set `columns: {panel: null}`."
        )
    return pd.Series([keys[fold(n)] if pd.notna(n) else None for n in stated], stated.index, object)


def within_panels(
    mutations: pd.DataFrame,
    assigned: pd.Series,
    panels: Mapping[str, Sequence[str]],
    quality: Quality,
) -> pd.DataFrame:
    """Without variants in genes that a sample's panel does not list, as those are unassayed."""
    if not panels:
        return mutations
    mutated = mutations.to_numpy(copy=True)
    for name, genes in panels.items():
        off_panel = ~mutations.columns.isin(genes)
        block = np.ix_((assigned == name).to_numpy(), off_panel)
        found = mutations.columns[off_panel][mutated[block].any(axis=0)]
        quality.count("dropped", "mutations off the sample's panel", mutated[block].sum(), found)
        mutated[block] = False
    return pd.DataFrame(mutated, mutations.index, mutations.columns, copy=False)


def burden(mutations: pd.DataFrame, assigned: pd.Series, settings: MutationSettings) -> pd.Series:
    """Mutated genes, for each megabase if the sequenced size is given."""
    counts, sizes = count_mutated_genes(mutations), settings.megabases
    if not isinstance(sizes, dict):
        return counts / (sizes or 1)
    names = assigned.where(assigned.notna(), "exome")
    by_name = {fold(name): size for name, size in sizes.items()}
    if missing := sorted(name for name in names.unique() if fold(name) not in by_name):
        raise IcimarkError(f"`mutations.megabases` has no size for: {listing(missing)}.")
    return counts / names.map(lambda name: by_name[fold(name)])
