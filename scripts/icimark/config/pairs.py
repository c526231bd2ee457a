"""Settings of a gene-pair model."""

from icimark.config.base import Settings


class PairSettings(Settings):
    pass
