"""Measure every model's accuracy on every cohort with response labels."""

from _job import Job, run
from icimark.evaluate.performance import validate
from icimark.evaluate.results import Results
from icimark.evaluate.stable_disease import stable_disease_calls
from icimark.tsv import write_tsv


def main(job: Job) -> None:
    results = Results.read(job.input)
    for name, table in validate(results)._asdict().items():
        write_tsv(table, job.output[name])
    write_tsv(stable_disease_calls(results), job.output.stable_disease_calls)


run(main)
