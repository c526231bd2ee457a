import pytest
from click.testing import CliRunner

from icimark.cli import main


@pytest.fixture
def icimark():
    """Run the command. Anything but a result or our own message fails the test."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The simulated tables that `icimark init` writes."""
    folder = tmp_path_factory.mktemp("init")
    assert CliRunner().invoke(main, ["init", str(folder)]).exit_code == 0
    return folder / "example"
