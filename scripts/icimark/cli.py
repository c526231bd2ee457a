"""The `icimark` command. Each command imports what it needs, so that `predict` starts fast."""

import atexit
import gc
import io
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from icimark import __version__
from icimark.core.errors import IcimarkError, listing

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except IcimarkError as error:
            raise click.ClickException(str(error)) from None


class _RunCommand(click.Command):
    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """Move the targets after `--` first: click drops the mark, and options take many values."""
        end = args.index("--") if "--" in args else len(args)
        return super().parse_args(context, [*args[end + 1 :], *args[:end]])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="icimark")
def main() -> None:
    """Discover, audit and apply predictors of response to immune checkpoint inhibitors."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # tables are UTF-8, whatever the locale
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    # Imports make many objects that all last. Searching them for garbage, and freeing them one by
    # one at the end, would take a fifth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
def init(folder: Path) -> None:
    """Write a config and example tables to edit, in FOLDER."""
    from icimark.starter import write_starter

    for path in write_starter(folder):
        click.echo(f"Wrote {path}")
    click.echo(f"Next, in {folder.resolve()}: edit config.yaml, then `icimark run`.")


@main.command(cls=_RunCommand, context_settings={"ignore_unknown_options": True})
@click.option("--demo", is_flag=True, help="Run offline on a simulated study, into results/demo.")
@click.option("--show-snakemake", is_flag=True, help="Print Snakemake's output, not the progress.")
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def run(demo: bool, show_snakemake: bool, options: tuple[str, ...]) -> None:
    """Run the workflow in the current folder. OPTIONS go to Snakemake.

    The config is the one named by --configfile, or else config.yaml if the folder has one.
    With neither, it downloads the public data and reproduces both papers.
    """
    from icimark.runner.command import run_workflow

    sys.exit(run_workflow(options, demo, show_snakemake))


@main.command()
@click.argument("model")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--cancer-type", help="Of all samples, such as melanoma or NSCLC.")
@click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a printable page for each patient to this HTML file.",
)
@click.option("--download", is_flag=True, help="Fetch the reference for the page's cell fractions.")
@click.option("--mirror", type=_FOLDER, help="Read that reference from this folder of downloads.")
@click.option(
    "--unit",
    help="Of expression: fpkm, tpm, counts, cpm or intensity, or its log, such as log2_tpm. "
    "Needed unless the values leave no doubt.",
)
@click.option(
    "--panel",
    help="For variants from a gene panel: a file of its genes, or a name such as IMPACT468. "
    "`exome` says that they are not.",
)
@click.option(
    "--sequenced", type=_FILE, help="A list of all samples, to score those with no variant too."
)
@click.option("--tx2gene", type=_FILE, help="A table of each transcript's gene, if not Ensembl's.")
@click.option("--tumor-sample", multiple=True, help="A VCF's tumour: a name or a pattern.")
@click.option("--normal-sample", multiple=True, help="A VCF's normal: a name or a pattern.")
@click.option("--pass-only/--no-pass-only", default=None, help="Drop filtered calls (default).")
@click.option(
    "--somatic-only/--no-somatic-only", default=True, help="Drop germline calls (default)."
)
@click.option("--min-vaf", default=0.0, help="The lowest variant allele fraction to keep.")
@click.option("--min-depth", default=0, help="The lowest read depth in the tumour to keep.")
@click.option("--object", help="Which object of an R file to read, if it has several.")
@click.option("--assay", help="Which assay of a SummarizedExperiment, if it has several.")
@click.option("--explain", is_flag=True, help="Add a row for each pair or gene behind a call.")
def predict(model: str, files: tuple[str, ...], explain: bool, **options: Any) -> None:
    """Score the samples in the FILEs, and print a TSV.

    Give expression, variants (a MAF or a VCF) and a table of clinical values, as the model needs,
    in any order. For a file a sample, give the files, their folder, or a glob in quotes.

    MODEL is a model's JSON file, a name from `icimark models`, a gene list, a GMT, or genes with
    commas between them, as in CD8A,CXCL9,VEGFA:down.
    """
    from icimark.api import score
    from icimark.core.tsv import write_tsv
    from icimark.models.describe import trust

    found = score(model, files, explain, **options)
    write_tsv(found.with_reasons() if explain else found.calls, sys.stdout)
    names: dict[str, list[str]] = {}
    for fit in found.fits:
        names.setdefault(trust(fit), []).append(fit.name)
    notes = [*found.notes, *(f"{listing(names[words])}: {words}" for words in names)]
    notes += [f"Wrote {options['report']}"] if options["report"] else []
    for line in (*notes, "For research use only."):
        click.echo(line, err=True)


@main.command()
@click.argument("what", nargs=-1)
@click.option("--out", type=_FOLDER, help="Write validation.html and the tables in this folder.")
@click.option("--cancer-type", multiple=True, help="Only this cancer, such as melanoma or NSCLC.")
@click.option("--therapy", multiple=True, help="Only this class, such as anti-PD-1 or ipilimumab.")
@click.option(
    "--found-in", multiple=True, help="Leave out this cohort's study, as WHAT was found in it."
)
@click.option("--known", is_flag=True, help="Test the known biomarkers too: their league table.")
@click.option("--all-genes", is_flag=True, help="Rank every gene.")
@click.option("--mirror", type=_FOLDER, help="Read downloads from this folder, not the network.")
@click.option(
    "--cache", type=_FOLDER, help="Keep the cohorts here, not in the user's cache folder."
)
def validate(what: tuple[str, ...], out: Path | None, **options: Any) -> None:
    """Test a biomarker on every public cohort, and print a TSV with a row for each signature.

    WHAT is gene symbols, which form one signature (CXCL13 CD8A VEGFA:down), or a gene list, a GMT,
    a model file, or a name from `icimark models`. The first call downloads the cohorts.
    --cancer-type, --therapy and --found-in can be repeated, or given lists with commas.
    """
    from icimark.core.tsv import write_tsv
    from icimark.public import validation

    if out:
        validation.check_out(out)
    elif options["all_genes"] and (what or options["known"]):
        raise click.UsageError("Only one table is printed, so give --out to have the genes too.")
    say = partial(click.echo, err=True)
    result = validation.validate(what, progress=say, **options)
    write_tsv(result.table, sys.stdout)
    sys.stdout.flush()
    say("\n".join([*result.sentences, "For research use only."]))
    say(f"Wrote {result.save(out)}" if out else "Add --out FOLDER for the figures and all tables.")


@main.command()
def models() -> None:
    """List the shipped models and the known biomarkers, which all commands take by name."""
    from icimark.models.describe import known_biomarker_lines, trust
    from icimark.models.lookup import find_family
    from icimark.models.shipped import shipped_files

    for family in map(find_family, shipped_files()):
        model = family.model
        panels = f" Panels: {', '.join(family.by_panel)}." if family.refits else ""
        text = f"{model.description.rstrip('.')}. {trust(model)}{panels}"
        click.echo(f"{model.name} ({' + '.join(model.data) or 'clinical'})")
        click.echo(click.wrap_text(text, 96, initial_indent="    ", subsequent_indent="    "))
    click.echo("\n".join(["", *known_biomarker_lines()]))


@main.command()
def cohorts() -> None:
    """List the public cohorts that `public:` in a config can add, as a TSV."""
    import pandas as pd

    from icimark.config.catalogue import listed
    from icimark.core.tsv import write_tsv

    write_tsv(pd.DataFrame(listed()), sys.stdout)
