"""Fetch and verify the files of one cohort or reference, and record where they are."""

from pathlib import Path

from _job import Job, run
from icimark.config.sources import DownloadSettings, Source
from icimark.download.failures import Failures
from icimark.download.fetch import Fetcher


def main(job: Job) -> None:
    record = Path(job.output[0])
    fetcher = Fetcher(
        DownloadSettings(**job.params.settings),
        job.params.mirror,
        members=record.parent / "unpacked" / job.wildcards.name,
        failures=Failures(job.params.failures),
    )
    sources = map(Source.model_validate, job.params.sources)
    fetcher.fetch_all(job.wildcards.name, sources, job.params.is_cohort).save(record)


run(main)
