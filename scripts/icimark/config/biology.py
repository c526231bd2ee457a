"""Settings of the analyses of what a model's calls mean."""

from icimark.config.base import Settings


class BiologySettings(Settings):
    pass
