"""Settings of the survival analyses."""

from icimark.config.base import Settings


class SurvivalSettings(Settings):
    pass
