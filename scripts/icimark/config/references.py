"""Settings of gene sets and of tables of per-sample values."""

from icimark.config.base import Settings


class GeneSetSettings(Settings):
    pass


class SampleValuesSettings(Settings):
    pass
