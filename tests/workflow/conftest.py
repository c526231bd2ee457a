import json
import shutil
from types import SimpleNamespace

import pytest
from filelock import FileLock

from small_study import finish, table_hashes, write_study


@pytest.fixture(scope="session")
def finished(tmp_path_factory, worker_id):
    """The small study after an undisturbed run. Tests must not change it."""
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "a study"
    saved = folder / "finished.json"
    with FileLock(folder.with_suffix(".lock")):  # the first of pytest's processes runs it for all
        if not saved.exists():
            finish(folder, config := write_study(folder, whole=True))
            saved.write_text(json.dumps(config))
    config = json.loads(saved.read_text())
    results = folder / config["results"]
    return SimpleNamespace(
        folder=folder, config=config, results=results, tables=table_hashes(results)
    )


@pytest.fixture
def copy(finished, tmp_path):
    """A copy of that folder, with Snakemake's records."""
    return shutil.copytree(finished.folder, tmp_path / "copy")
