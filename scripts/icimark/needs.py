"""The memory and time that a job asks a cluster for."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path


def grows(base: float, per_mb: float = 0) -> Callable[..., int]:
    """A resource: `base`, plus `per_mb` for each megabyte of input, doubled on each retry."""

    def amount(wildcards: object, input: Iterable[str], attempt: int) -> int:
        megabytes = sum(_size(Path(path)) for path in input) / 1e6 if per_mb else 0
        return round((base + per_mb * megabytes) * 2 ** (attempt - 1))

    return amount


def _size(path: Path) -> int:
    """Bytes in a file or folder. The record of a download stands for the files that it lists."""
    if path.is_dir():
        return sum(map(_size, path.iterdir()))
    if not path.exists():  # a dry run, or an earlier job of the same group will write it
        return 0
    if path.parent.name == "downloads" and path.suffix == ".json":
        return sum(file["bytes"] for file in json.loads(path.read_bytes()))
    return path.stat().st_size
