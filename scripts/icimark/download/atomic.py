"""Writing a file that other jobs may want too, so that it is either whole or absent."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(target: Path) -> Iterator[None]:
    """Wait until no other job works on this file. The system frees the lock of a killed job."""
    target.parent.mkdir(parents=True, exist_ok=True)
    path = target.with_name(f".{target.name}.lock")
    while True:
        with path.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not _still_named(lock.fileno(), path):  # its last holder deleted it meanwhile
                continue
            try:
                yield
            finally:
                path.unlink()
            return


def _still_named(descriptor: int, path: Path) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(os.fstat(descriptor), path.stat())
    return False


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write, which becomes the target only if the block succeeds.

    Its name is fixed, so the next run overwrites what a killed one left.
    """
    partial = target.with_name(f".{target.name}.part")
    try:
        yield partial
        with partial.open("rb") as file:
            os.fsync(file.fileno())  # a network disk may only now say that it is full
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
