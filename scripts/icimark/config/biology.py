"""Settings of the analyses of what a model's calls mean."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from icimark.config.base import (
    ONE_OR_MANY,
    GeneSetsName,
    SampleValuesName,
    Settings,
    Share,
)
from icimark.config.columns import Texts
from icimark.config.survival import Names

_CHECKPOINTS = (
    *("CD274", "CTLA4", "CXCR3", "LAG3", "PDCD1"),
    *("CD80", "ICOS", "IFNG", "IL10", "TNFRSF9"),
)


class MutationEffectSettings(Settings):
    """Per-sample values in tumours with and without a mutation in one gene."""

    gene: str
    """The gene's current symbol."""
    values: SampleValuesName
    """The table, from `sample_values`."""
    cancer_types: Texts = ()
    """The cancer types to test in, as the cohort spells them. By default, each of them."""


class BiologySettings(Settings):
    models: Names = ()
    """Models that get these analyses beside the featured ones."""
    min_expressed: Share = 0.7
    """A gene counts as measured in a cohort if it is above zero in this share of samples."""
    immune_cells: GeneSetsName | None = None
    """Gene sets to score by ssGSEA. `immune_cells` names the 28 cell types of Charoentong 2017."""
    checkpoints: Texts = _CHECKPOINTS
    """Genes, by current symbol, whose expression is compared between a model's two groups."""
    enrichment: Annotated[tuple[GeneSetsName, ...], ONE_OR_MANY] = ()
    """Gene sets to test lists of genes against, such as `[go_terms, kegg]`."""
    min_set_size: int = Field(10, ge=1)
    """Enrichment leaves out sets with fewer measured genes than this."""
    max_set_size: int = Field(500, ge=1)
    """Enrichment leaves out sets with more measured genes than this."""
    correlated_genes: int = Field(500, ge=1)
    """How many of the genes most correlated with a model's genes to test for enrichment."""
    min_log2_change: float = Field(1.0, ge=0)
    """The least difference in mean log2 expression of a differentially expressed gene."""
    correlate_with: Annotated[tuple[SampleValuesName, ...], ONE_OR_MANY] | None = None
    """Tables from `sample_values` to correlate scores with. By default, all of them."""
    mutation_effects: Annotated[tuple[MutationEffectSettings, ...], ONE_OR_MANY] = ()
    """Genes whose mutations to test against a table from `sample_values`."""

    def correlated(self, tables: Iterable[str]) -> list[str]:
        """Those of these tables of per-sample values that scores are correlated with."""
        return [
            name for name in tables if self.correlate_with is None or name in self.correlate_with
        ]

    def value_tables(self, tables: Iterable[str]) -> list[str]:
        """Those that any analysis reads."""
        return sorted({*self.correlated(tables), *(test.values for test in self.mutation_effects)})

    def not_asked_for(self) -> dict[str, str]:
        """The analyses that need gene sets, and so a download, with the setting that runs each."""
        settings = {
            "immune infiltration": (self.immune_cells, "immune_cells: immune_cells"),
            "enrichment": (self.enrichment, "enrichment: [go_terms, kegg]"),
        }
        return {
            what: f"needs gene sets, which are downloaded if you add `biology: {{{setting}}}`"
            for what, (given, setting) in settings.items()
            if not given
        }

    def in_words(self) -> str:
        text = (
            "Measurements were compared between groups by Wilcoxon's rank-sum test, with Benjamini "
            "and Hochberg's adjustment. "
        )
        if self.immune_cells:
            text += (
                f"The sets of {self.immune_cells} were scored by ssGSEA (gseapy), over genes above "
                f"zero in at least {self.min_expressed:.0%} of a cohort's samples. "
            )
        if self.enrichment:
            text += (
                f"A model's genes and the {self.correlated_genes} most correlated with them were "
                f"tested against the sets of {' and '.join(self.enrichment)} with "
                f"{self.min_set_size} to {self.max_set_size} measured genes, by the hypergeometric "
                "test."
            )
        return text.strip()
