"""Settings of the comparators, the consensus model and the benchmark."""

from icimark.config.base import Settings


class ComparisonSettings(Settings):
    pass
