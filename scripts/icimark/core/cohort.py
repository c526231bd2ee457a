"""A cohort: samples, their clinical variables and any assays, in one form whatever the source."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

import numpy as np
import pandas as pd

from icimark.core.response import CLASSES, ResponseRule
from icimark.core.vocabulary import CONTROL, cancer_of

DataType = Literal["expression", "mutations"]
_BLOCK = 256  # samples at a time, so that a large cohort is never copied whole

# Every sample table has these columns, then the user's covariates. Any value may be missing,
# but for study, patient and timepoint.
SAMPLE_COLUMNS: dict[str, type] = {
    "study": object,  # cohorts of one study share their patient ids
    "patient": object,  # as the source spells it
    "individual": object,  # the person, once icimark.data.identity has looked: see patient_keys
    "timepoint": object,  # pre, on or post treatment
    "response": object,  # a label of icimark.core.response
    "therapy": object,  # as the source spells it
    "cancer_type": object,  # likewise
    "sample_type": object,  # primary or metastatic
    "age": float,
    "sex": object,  # female or male
    "os_days": float,
    "os_event": float,  # 1 is death
    "pfs_days": float,
    "pfs_event": float,  # 1 is progression or death
    "tmb": float,
    "panel": object,  # a key of Cohort.panels; missing for an exome
    "cancer": object,  # cancer_type in the words of icimark.core.vocabulary
    "therapy_class": object,  # therapy in those words
    "prior_therapy": object,
    "batch": object,  # samples that were processed together
}
# Where a cohort has controls, these further columns hold their outcomes.
CONTROL_COLUMNS = {
    name: f"control_{name}" for name in ("response", "os_days", "os_event", "pfs_days", "pfs_event")
}


@dataclass(frozen=True)
class CohortInfo:
    """What is known of a cohort as a whole."""

    name: str
    unit: str | None = None  # of the source's expression values
    pseudocount: float = 1.0
    orderable: bool = True  # False if each gene was centred, so genes cannot be compared
    tmb_unit: str | None = None
    min_follow_up_days: float = 0.0
    calibrates: bool = True  # False if its response rate is not that of a clinic under RECIST
    credit: str = ""
    stand_in: str = ""  # what it was swapped for, if it is not the configured source
    simulated: bool = False

    @property
    def zero(self) -> float:
        """The stored expression of a gene that was not detected. Arrays have no such value."""
        return -np.inf if self.unit == "log2_intensity" else float(np.log2(self.pseudocount))

    def abundance(self, stored: np.ndarray) -> np.ndarray:
        """Stored expression, back on the linear scale."""
        return np.maximum(np.exp2(stored) - self.pseudocount, 0)


@dataclass(frozen=True)
class Cohort:
    """Samples and genes are sorted, and genes have their current symbols.

    Attributes:
        samples: indexed by `sample`, with SAMPLE_COLUMNS.
        expression: genes by samples, log2(abundance + pseudocount) in double precision.
            Abundance is corrected for gene length. NaN is missing; a zero is not.
        mutations: samples by genes, True where there is a non-silent variant.
        panels: the genes that each panel assays. An exome assays every gene.
        rejected: for each type of data, the samples that failed its check, with the cause.

    Each matrix has only the samples on which that assay was run and passed its check, so nothing
    can score or train on the others.
    """

    info: CohortInfo
    samples: pd.DataFrame
    expression: pd.DataFrame | None = None
    mutations: pd.DataFrame | None = None
    panels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    rejected: Mapping[DataType, Mapping[str, str]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.info.name

    @cached_property
    def totals(self) -> np.ndarray:
        """Each sample's abundance over all genes, or NaN for none. Signatures all divide by it."""
        assert self.expression is not None
        sums = []
        for start in range(0, self.expression.shape[1], _BLOCK):
            block = by_sample(self.expression.iloc[:, start : start + _BLOCK])
            sums.append(np.nansum(self.info.abundance(block), axis=1))
        totals = np.concatenate(sums or [[]])
        return np.where(totals > 0, totals, np.nan)

    def assayed(self, *data: DataType) -> pd.Index:
        """The samples that have all these types of data."""
        have = {
            "expression": () if self.expression is None else self.expression.columns,
            "mutations": () if self.mutations is None else self.mutations.index,
        }
        samples = self.samples.index
        for data_type in data:
            samples = samples[samples.isin(have[data_type])]
        return samples

    def rejections(self, *data: DataType) -> pd.Series:
        """The cause for each sample that failed the check of any of these types of data."""
        causes = {s: why for kind in data for s, why in self.rejected.get(kind, {}).items()}
        failed = self.samples.index[self.samples.index.isin(list(causes)) if causes else slice(0)]
        return pd.Series([causes[sample] for sample in failed], failed, object)

    def rejecting(self, data: DataType, causes: Mapping[str, str]) -> Self:
        """The cohort without this data of these samples. They keep their clinical variables."""
        if not causes:
            return self
        cohort = replace(self, rejected={**self.rejected, data: dict(causes)})
        passed = self.take(self.samples.index.difference(list(causes)))
        return replace(cohort, **{str(data): getattr(passed, data)})

    def labels(
        self, rule: ResponseRule, *data: DataType, timepoints: Sequence[str] = ("pre",)
    ) -> pd.Series:
        """True for responders, over the samples that have this data and a class under the rule."""
        samples = self.samples.loc[self.assayed(*data)]
        return responded(samples.loc[samples["timepoint"].isin(timepoints), "response"], rule)

    def expression_of(self, genes: Sequence[str]) -> pd.DataFrame:
        """These genes by samples. A gene that was not measured is NaN."""
        assert self.expression is not None, f"{self.name} has no expression"
        return self.expression.reindex(genes)

    def mutations_of(self, genes: Sequence[str]) -> pd.DataFrame:
        """Samples by these genes. A gene with no variant is False, so mind `panels`."""
        assert self.mutations is not None, f"{self.name} has no mutations"
        return self.mutations.reindex(columns=genes, fill_value=False)

    def take(self, samples: Iterable[str]) -> Self:
        """The cohort of these samples alone."""
        kept = self.samples.index.intersection(pd.Index(samples), sort=False)
        expression, mutations = self.expression, self.mutations
        if expression is not None:
            expression = expression.loc[:, expression.columns.isin(kept)]
        if mutations is not None:
            mutations = mutations.loc[mutations.index.isin(kept)]
        table = self.samples[self.samples.index.isin(kept)]
        return replace(self, samples=table, expression=expression, mutations=mutations)

    def save(self, folder: str | Path) -> None:
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        panels = {name: list(genes) for name, genes in self.panels.items()}
        known = {"info": asdict(self.info), "panels": panels, "rejected": self.rejected}
        description = json.dumps(known, indent=1)
        (folder / "cohort.json").write_text(description, encoding="utf-8")
        self.samples.to_parquet(folder / "samples.parquet")
        if self.expression is not None:
            _save_matrix(self.expression, folder / "expression.npz")
        if self.mutations is not None:
            _save_matrix(self.mutations, folder / "mutations.npz")

    @classmethod
    def load(
        cls, folder: str | Path, data: Sequence[DataType] = ("expression", "mutations")
    ) -> Self:
        """Load a saved cohort, with only the matrices named in `data`."""
        folder = Path(folder)
        description = json.loads((folder / "cohort.json").read_text(encoding="utf-8"))
        files = {data_type: folder / f"{data_type}.npz" for data_type in data}
        matrices = {str(name): _load_matrix(file) for name, file in files.items() if file.exists()}
        samples = pd.read_parquet(folder / "samples.parquet")
        info = CohortInfo(**description.pop("info"))
        return cls(info, samples, **description, **matrices)


def by_sample(expression: pd.DataFrame) -> np.ndarray:
    """Samples by genes, laid out so that a row's sum is rounded alike alone and in any batch."""
    return np.ascontiguousarray(expression.to_numpy(float).T)


def responded(response: pd.Series, rule: ResponseRule) -> pd.Series:
    """True for responders. Labels that the rule does not class are left out."""
    return response.map(CLASSES[rule]).dropna().astype(bool)


def sample_table(known: pd.DataFrame, study: str) -> pd.DataFrame:
    """Complete a table indexed by sample. By default a sample is its own patient, untreated.

    The outcomes of controls are moved to CONTROL_COLUMNS, so that no analysis takes them for
    outcomes of immunotherapy. A cohort of controls alone keeps its survival, which is prognosis.
    """
    extra = [column for column in known if column not in SAMPLE_COLUMNS]
    table = known.reindex(columns=[*SAMPLE_COLUMNS, *extra]).astype(SAMPLE_COLUMNS)
    for column, default in (("study", study), ("patient", table.index), ("timepoint", "pre")):
        table[column] = np.where(table[column].isna(), default, table[column])
    if (controls := is_control(table)).any():
        for name, apart in CONTROL_COLUMNS.items():
            table[apart] = table[name].where(controls)
            if name == "response" or not controls.all():
                table[name] = table[name].mask(controls)
    return table.astype(SAMPLE_COLUMNS).rename_axis("sample").sort_index()


def is_control(samples: pd.DataFrame) -> pd.Series:
    """True for the samples of patients who are known to have had no immunotherapy."""
    return samples["therapy_class"] == CONTROL


def patient_keys(samples: pd.DataFrame) -> pd.Series:
    """One text for each person: their `individual` where that is known, or else their ids."""
    keys = declared_keys(samples)
    if "individual" not in samples:
        return keys
    return keys.where(samples["individual"].isna().to_numpy(), samples["individual"].to_numpy())


def declared_keys(samples: pd.DataFrame) -> pd.Series:
    """One text for each (study, patient), so that two studies' `Pt10` stay apart."""
    return samples["study"] + " " + samples["patient"]


def cancers_of(samples: pd.DataFrame) -> pd.Series:
    """Each sample's `cancer` or, where that is not filled in, its `cancer_type` in those words."""
    cancers = samples["cancer"].to_numpy(object, copy=True)
    types = samples["cancer_type"].to_numpy(object)
    lacking = pd.isna(cancers) & pd.notna(types)
    cancers[lacking] = [cancer_of(name) for name in types[lacking]]
    return pd.Series(cancers, samples.index, object, "cancer")


def is_treated(samples: pd.DataFrame) -> bool:
    """Whether a cohort names a therapy or a response. TCGA's survival is under no known one."""
    return bool(samples[["therapy", "therapy_class", "response"]].notna().any(axis=None))


def strata_of(samples: pd.DataFrame) -> pd.Series:
    """One text for each cancer and batch. In a cohort, only patients who share it are compared."""
    cancer, batch = (samples[name].astype("string").fillna("") for name in ("cancer", "batch"))
    return (cancer + "\t" + batch).astype(object)


# A matrix has thousands of columns, which Parquet reads slowly; these are plain arrays.
def _save_matrix(matrix: pd.DataFrame, path: Path) -> None:
    values = matrix.to_numpy()
    np.savez(
        path,
        values=np.packbits(values, axis=1) if values.dtype == bool else values,
        rows=matrix.index.to_numpy(str),
        columns=matrix.columns.to_numpy(str),
    )


def _load_matrix(path: Path) -> pd.DataFrame:
    with np.load(path) as saved:
        values, rows, columns = saved["values"], saved["rows"], saved["columns"]
    if values.dtype == np.uint8:
        values = np.unpackbits(values, axis=1, count=len(columns)).view(bool)
    return pd.DataFrame(values, index=rows, columns=columns, copy=False)
