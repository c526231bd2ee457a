import shutil
from types import SimpleNamespace

import pytest

from small_study import finish, table_hashes, write_study


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The small study after an undisturbed run. Tests must not change it."""
    folder = tmp_path_factory.mktemp("a study")
    config = write_study(folder)
    finish(folder, config)
    results = folder / config["results"]
    return SimpleNamespace(
        folder=folder, config=config, results=results, tables=table_hashes(results)
    )


@pytest.fixture
def copy(finished, tmp_path):
    """A copy of that folder, with Snakemake's records."""
    return shutil.copytree(finished.folder, tmp_path / "copy")
