"""From a path or URL in the config to a verified file on disk, and a record of where it is."""

from icimark.download.record import Fetched

__all__ = ["Fetched"]
