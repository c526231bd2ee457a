"""Settings of a cohort."""

from icimark.config.base import Settings


class CohortSettings(Settings):
    pass


class PreprocessingSettings(Settings):
    pass
