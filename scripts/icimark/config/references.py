"""Settings of gene sets and of tables of per-sample values."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from icimark.config.base import CohortNames, Settings
from icimark.config.columns import Texts
from icimark.config.sources import Source, is_source


class ReferenceSettings(Settings):
    file: Source
    """A path, or one or more URLs."""
    sheet: str | None = None
    """The sheet of a workbook. By default, the only one that has a table."""
    credit: str = ""
    """Whom the report credits for the data."""


class GeneSetSettings(ReferenceSettings):
    """A collection of gene sets. A path or URL alone stands for `file`, a GMT."""

    format: Literal["gmt", "pickle"] = "gmt"
    """`pickle` is a dictionary of lists of text, and needs `file.sha256`. Not used for a table."""
    set_column: str | None = None
    """For a table with a row for each gene of each set: the column of set names."""
    gene_column: str | None = None
    """For such a table: the column of genes."""

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, given: Any) -> Any:
        return {"file": given} if is_source(given) else given

    @model_validator(mode="after")
    def _check_format(self) -> Self:
        if bool(self.set_column) != bool(self.gene_column):
            raise ValueError("a table needs both `set_column` and `gene_column`")
        if self.format == "pickle" and not self.file.sha256:
            raise ValueError("a pickle is only read if `file.sha256` gives its hash")
        return self


class SampleValuesSettings(ReferenceSettings):
    """A table with a row for each sample or patient, and columns of numbers."""

    cohorts: CohortNames = Field(min_length=1)
    """The cohorts whose samples it describes."""
    id_column: str | None = None
    """The column of sample or patient ids. By default, the one that matches the most samples."""
    columns: Texts = ()
    """The columns to keep. By default, all that hold numbers."""
    skip: Texts = ()
    """Columns of numbers to leave out."""
