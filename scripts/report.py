"""Write the HTML report, with the settings and the sources that it rests on."""

import json
from pathlib import Path

from _job import Job, run
from icimark.report.page import render
from icimark.report.provenance import source_files
from icimark.report.sections import read_sections
from icimark.report.summary import summarise
from icimark.tsv import read_tsv, write_tsv


def main(job: Job) -> None:
    tables = {Path(path).stem: read_tsv(path) for path in job.input.tables}
    summary = summarise(tables, job.params.not_run)
    sections = read_sections({Path(folder).name: folder for folder in job.input.sections})
    files = source_files(job.input.downloads)
    read = set(files["source"])
    credits = {name: credit for name, credit in job.params.credits.items() if name in read}
    page = render(job.params.title, summary, sections, job.params.methods, credits, files)
    Path(job.output.page).write_text(page, encoding="utf-8")
    Path(job.output.settings).write_text(json.dumps(job.params.settings, indent=1), "utf-8")
    write_tsv(files, job.output.sources)


run(main)
