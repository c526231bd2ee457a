"""Turn a collection of gene sets into a GMT with current symbols."""

from _job import Job, run
from icimark.config.references import GeneSetSettings
from icimark.download import Fetched
from icimark.gene_sets import write_gmt
from icimark.inputs.quality import Quality
from icimark.references.gene_sets import read_gene_sets
from icimark.tsv import write_tsv


def main(job: Job) -> None:
    settings = GeneSetSettings(**job.params.settings)
    path = Fetched.load(job.input[0]).path(settings.file)
    quality = Quality(job.wildcards.name)
    write_gmt(read_gene_sets(path, settings, quality, job.params.current_symbols), job.output.sets)
    write_tsv(quality.table(), job.output.quality)


run(main)
