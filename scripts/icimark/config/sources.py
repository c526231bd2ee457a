"""Where a file comes from."""

from typing import Annotated, Any

from pydantic import Field, model_validator

from icimark.config.base import ONE_OR_MANY, Settings


class Source(Settings):
    """A local path or a URL. Text alone, or a list, stands for `location`."""

    location: Annotated[tuple[str, ...], ONE_OR_MANY, Field(min_length=1)]
    """A path, or URLs of the same file, tried in order."""
    sha256: str | None = Field(None, pattern="^[0-9a-f]{64}$")
    """If given, a file with another hash is refused."""
    member: str | None = None
    """If the location is a tar archive, the name of the file wanted from it."""

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, given: Any) -> Any:
        return {"location": given} if isinstance(given, str | list | tuple) else given


class DownloadSettings(Settings):
    cache: str = "resources/downloads"
    """Where downloads are kept, laid out as `host/path`."""
