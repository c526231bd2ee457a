"""Settings of the screens over gene sets."""

from icimark.config.base import Settings


class ProcessSettings(Settings):
    pass
