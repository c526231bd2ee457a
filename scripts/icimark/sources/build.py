"""From a cohort's settings and its fetched files to the cohort, by one path for every source."""

from dataclasses import replace

import pandas as pd

from icimark.cohort import Cohort, CohortInfo, sample_table
from icimark.config.cohorts import CohortSettings, MutationSettings, PreprocessingSettings
from icimark.errors import IcimarkError
from icimark.inputs.expression import ExpressionOptions, to_expression
from icimark.inputs.lists import panel_genes, read_list
from icimark.inputs.matrix import Matrix
from icimark.inputs.mutations import MUTATED_GENES, with_samples
from icimark.inputs.quality import Quality
from icimark.inputs.table import read_table
from icimark.sources.assays import PathOf, expression_matrices, mutation_matrix, with_names
from icimark.sources.facts import Facts
from icimark.sources.geo import Series, read_series
from icimark.sources.layout import filled_in
from icimark.sources.linking import SampleRows, index_by_sample, index_for_join
from icimark.sources.panels import assign_panels, burden, within_panels
from icimark.sources.roster import Roster, cut_ids
from icimark.sources.sample_tables import SampleTables


def build_cohort(
    name: str, settings: CohortSettings, rules: PreprocessingSettings, path_of: PathOf
) -> tuple[Cohort, Quality]:
    try:
        builder = _Builder(name, filled_in(settings), rules, path_of)
        return builder.build(), builder.quality
    except IcimarkError as error:
        raise IcimarkError(f"cohort {name}: {error}") from None


class _Builder:
    def __init__(
        self, name: str, settings: CohortSettings, rules: PreprocessingSettings, path_of: PathOf
    ) -> None:
        self.name, self.settings, self.rules, self.path_of = name, settings, rules, path_of
        self.quality = Quality("samples")

    def build(self) -> Cohort:
        settings = self.settings
        of_genes, of_variants = self.quality.of("expression"), self.quality.of("mutations")
        file, table, series = self._read_samples()
        matrices: list[Matrix] = []
        mutations = None
        expression_ids: dict[str, str] = {}
        mutation_ids: dict[str, str] = {}
        if settings.expression:
            matrices = expression_matrices(settings.expression, series, self.path_of, of_genes)
            for matrix in matrices:
                expression_ids |= cut_ids(matrix.samples, settings.expression)
        if settings.mutations:
            mutations = mutation_matrix(settings.mutations, self.rules, self.path_of, of_variants)
            mutation_ids = cut_ids(mutations.index, settings.mutations)

        rows = None
        if table is not None:
            wanted = (expression_ids or mutation_ids).values()
            rows = index_by_sample(file, table, settings.columns.get("sample"), wanted)
        roster = Roster(rows, settings, self.rules.drop_normals)
        names = [
            roster.enrol({s: expression_ids[s] for s in matrix.samples}, matrix.where, of_genes)
            for matrix in matrices
        ]
        if mutations is not None:
            mutation_ids = roster.enrol(mutation_ids, "the mutations", of_variants)
        facts, sequenced = self._select_samples(roster, rows, set(mutation_ids.values()))
        known = facts.table()
        self.quality.count("read", "samples kept", len(known))

        info = CohortInfo(
            self.name,
            pseudocount=self.rules.pseudocount,
            min_follow_up_days=settings.min_follow_up_days,
            credit=settings.credit,
        )
        cohort = Cohort(info, sample_table(known, settings.study or self.name))
        matrices = [
            with_names(matrix, {old: new for old, new in named.items() if new in known.index})
            for matrix, named in zip(matrices, names, strict=True)
        ]
        if settings.expression:
            cohort = self._with_expression(cohort, [m for m in matrices if m.samples])
        if settings.mutations and mutations is not None:
            if len(mutation_ids) < len(mutations):
                mutations = mutations.loc[list(mutation_ids)]
            mutations.index = mutations.index.map(mutation_ids)
            mutations = with_samples(mutations, sequenced)
            return self._with_mutations(cohort, mutations, settings.mutations)
        return replace(cohort, samples=cohort.samples.assign(panel=None))

    def _read_samples(self) -> tuple[str, pd.DataFrame | None, Series | None]:
        """A series matrix that is given as the expression describes its samples too."""
        given = self.settings.samples or self.settings.expression
        if given is None or given.file is None:
            return "", None, None
        path = self.path_of(given.file)
        if series := read_series(path):
            return str(path), series.samples, series
        return str(path), read_table(path, given.sheet) if self.settings.samples else None, None

    def _select_samples(
        self, roster: Roster, rows: SampleRows | None, with_variants: set[str]
    ) -> tuple[Facts, list[str]]:
        """The facts of the samples that stay in the cohort, and which of those were sequenced."""
        others = roster.add_other_rows()
        tables = SampleTables(sorted(roster.rows))
        facts = Facts(tables, self.settings, self.quality)
        if rows:
            tables.add(rows.file, rows.rows, roster.rows)
        with_data = tables.samples.difference(others)
        for join in self.settings.join:
            assert join.file, "the layout gives every join a file"
            path = self.path_of(join.file)
            joined, level = index_for_join(str(path), read_table(path, join.sheet), join)
            keys = facts.patients() if level == "patient" else tables.samples.to_series()
            unjoined = tables.join(str(path), joined, keys).intersection(with_data)
            self.quality.name("assumed", f"samples with no row in {path.name}", unjoined)

        sequenced = tables.samples[tables.samples.isin(with_variants)]
        if self.settings.mutations:
            stated = facts.labels("sequenced")
            is_stated = (stated == "yes") | (stated.isna() & facts.text("panel").notna())
            unmutated = tables.samples[is_stated].difference(sequenced)
            self.quality.name("assumed", "sequenced samples with no variant", unmutated)
            sequenced = sequenced.union(unmutated)
        unassayed = pd.Index(others).difference(sequenced)
        self.quality.name("dropped", "rows of the sample table with no data", unassayed)
        tables.keep(tables.samples.difference(unassayed))

        if self.rules.drop_normals:
            normals = tables.samples[facts.sample_types() == "normal"]
            self.quality.name("dropped", "normal samples", normals)
            tables.keep(tables.samples.difference(normals))
        if not len(tables.samples):
            raise IcimarkError("All its samples are normal tissue, so none is left.")
        chosen = facts.subset(self.settings.subset)
        self.quality.name("dropped", "samples outside `subset`", tables.samples.difference(chosen))
        tables.keep(chosen)
        return facts, list(sequenced.intersection(chosen))

    def _with_expression(self, cohort: Cohort, matrices: list[Matrix]) -> Cohort:
        assert self.settings.expression
        if not matrices:
            raise IcimarkError("None of the samples that are left has expression.")
        options = ExpressionOptions(
            **self.settings.expression.model_dump(include={"unit", "check_unit", "centred"}),
            **self.rules.model_dump(exclude={"drop_normals"}),
        )
        read = to_expression(matrices, options, self.quality.of("expression"))
        info = replace(cohort.info, unit=read.unit, orderable=read.orderable)
        return replace(cohort, info=info, expression=read.values)

    def _with_mutations(
        self, cohort: Cohort, mutations: pd.DataFrame, settings: MutationSettings
    ) -> Cohort:
        if not len(mutations):
            raise IcimarkError("None of the samples that are left was sequenced.")
        samples, quality = cohort.samples, self.quality.of("mutations")
        stated = samples.loc[mutations.index, "panel"]
        if settings.unlisted_genes == "unassayed":
            panels, stated = {self.name: list(mutations.columns)}, pd.Series(None, stated.index)
        else:
            paths = {name: self.path_of(file) for name, file in settings.panels.items() if file}
            panels = {name: panel_genes(read_list(path), str(path)) for name, path in paths.items()}
        assigned = assign_panels(stated, panels)
        panels = {name: genes for name, genes in sorted(panels.items()) if (assigned == name).any()}

        if own := self.settings.columns.get("tmb"):
            tmb, unit = samples["tmb"], own.unit or "as in the source"
        else:
            tmb = burden(mutations, assigned, settings)
            unit = f"{MUTATED_GENES} per Mb" if settings.megabases else MUTATED_GENES
        return replace(
            cohort,
            info=replace(cohort.info, tmb_unit=unit),
            samples=samples.assign(panel=assigned, tmb=tmb).astype({"panel": object}),
            mutations=within_panels(mutations, assigned, panels, quality),
            panels=panels,
        )
