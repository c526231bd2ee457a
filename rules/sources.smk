# How rules ask for files from outside the workflow.

import uuid

from icimark.download.failures import Failures
from icimark.download.layout import check_local_files, files_on_disk
from icimark.download.record import forget_if_lost

FAILURES = f"{RESULTS}/logs/download/failures-{uuid.uuid4().hex}"  # of this run alone
SIMULATED_HOST = str(Path(CONFIG.mirror or "", "simulated.invalid").expanduser())

if CONFIG.demo and not (CONFIG.mirror and CONFIG.simulated):
    sys.exit("icimark: `demo` needs a `mirror` to write into, and `simulated: true`.")


def download_record(name):
    return f"{RESULTS}/downloads/{name}.json"


def fetched(name, sources):
    """Have these files fetched. Gives the record that says where they are."""
    SOURCES[name] = list(sources)
    try:
        check_local_files(SOURCES[name])
    except IcimarkError as error:
        sys.exit(f"icimark: {name}: {error}")
    forget_if_lost(download_record(name))
    return download_record(name)


def gene_sets_file(name):
    return f"{RESULTS}/gene_sets/{name}.gmt"


def sample_values_file(name):
    return f"{RESULTS}/sample_values/{name}.tsv"


def own_files(wildcards):
    """The local and mirrored files of a download. The demo's are tracked as their folder."""
    return files_on_disk(SOURCES[wildcards.name], None if CONFIG.demo else CONFIG.mirror)


def download_inputs(wildcards):
    # Snakemake would read braces in a name as a wildcard; `file_stamps` still covers such a file.
    files = [path for path in map(str, own_files(wildcards)) if "{" not in path]
    return [*files, SIMULATED_HOST] if CONFIG.demo else files


def file_stamps(wildcards):
    """Snakemake notices a newer input, but not an older file that was moved into its place."""
    return [(path.stat().st_size, int(path.stat().st_mtime)) for path in own_files(wildcards)]


def needed_downloads(wildcards):
    """The records that the report leads to. A config may define more than it uses."""
    pending, seen, names = section_folders(), set(), set()
    while pending:
        path = pending.pop()
        producer = next((rule for rule in workflow.rules if rule.is_producer(path)), None)
        if path not in seen and producer:
            seen.add(path)
            values = producer.get_wildcards(path)
            if producer is rules.fetch.rule:
                names.add(values["name"])
            else:
                pending += producer.expand_input(values)[0]
    return [download_record(name) for name in sorted(names)]


def close_failures():
    """List together the downloads that failed in this run."""
    failures = Failures(FAILURES)
    if summary := failures.summary():
        logger.error(f"\nicimark: {summary}\n")
    failures.clear()
