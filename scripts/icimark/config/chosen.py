"""Settings of the analyses of the chosen processes."""

from icimark.config.base import Settings


class ChosenSettings(Settings):
    pass
