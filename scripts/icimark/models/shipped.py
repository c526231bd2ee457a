"""The models that come with icimark. A refit for a gene panel is `<model>.<panel>.json`."""

from collections.abc import Iterable
from pathlib import Path

from icimark.paths import RESOURCES

FOLDER = RESOURCES / "models"


def shipped_files() -> dict[str, list[Path]]:
    """The files of each shipped model: its own and its refits'."""
    files: dict[str, list[Path]] = {}
    for path in sorted(FOLDER.glob("*.json")):
        files.setdefault(path.name.partition(".")[0], []).append(path)
    return files


def shipped_except(own_files: Iterable[str]) -> list[str]:
    """The shipped files, less the models that share a name with one of these files."""
    own = {Path(path).stem for path in own_files}
    return [
        str(path) for name, paths in shipped_files().items() if name not in own for path in paths
    ]
