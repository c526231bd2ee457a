"""The `icimark` command. Each command imports what it needs, so that `predict` starts fast."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from icimark import __version__
from icimark.errors import IcimarkError
from icimark.paths import WORKFLOW

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except IcimarkError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="icimark")
def main() -> None:
    """Discover, audit and apply predictors of response to immune checkpoint inhibitors."""


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
def init(folder: Path) -> None:
    """Write a config and example tables to edit, in FOLDER."""
    from icimark.starter import write_starter

    for path in write_starter(folder):
        click.echo(f"Wrote {path}")
    click.echo(f"Next, in {folder.resolve()}: edit config.yaml, then `icimark run`.")


@main.command(context_settings={"ignore_unknown_options": True})
@click.option("--demo", is_flag=True, help="Run offline on a simulated study, into results/demo.")
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def run(demo: bool, options: tuple[str, ...]) -> None:
    """Run the workflow in the current folder. OPTIONS go to Snakemake.

    The config is the one named by --configfile, or else config.yaml if the folder has one.
    With neither, it downloads the public data and reproduces both papers.
    """
    os.execv(sys.executable, snakemake_command(demo, options))


def snakemake_command(demo: bool, options: tuple[str, ...]) -> list[str]:
    """The command line for `icimark run`. The demo's config comes before any of the user's."""
    from snakemake.cli import get_argument_parser

    given, _ = get_argument_parser().parse_known_args(list(options))
    configs = [WORKFLOW / "config" / "demo.yaml"] if demo else []
    configs += given.configfile or []
    local = Path(given.directory or ".") / "config.yaml"
    if not configs and local.is_file():
        configs = [local]
    command = [sys.executable, "-m", "snakemake", *options, "--snakefile", WORKFLOW / "Snakefile"]
    if not (given.cores or given.jobs or given.profile):
        command += ["--cores", "all"]
    if configs:
        command += ["--configfile", *configs]
    return list(map(str, command))
