"""What every script does around its `main`: the log, the thread limit, and clear errors."""

import gc
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

# The library beside the scripts must win over any other icimark that is installed.
sys.path.insert(0, str(Path(__file__).parent))

from icimark.errors import IcimarkError

# Importing pandas and drawing make many lasting objects, which the collector need not revisit.
gc.set_threshold(100_000)


class Job(Protocol):
    """The part of Snakemake's object that the scripts use."""

    input: Any
    output: Any
    params: Any
    wildcards: Any
    log: Any
    threads: int


def run(main: Callable[[Job], None]) -> None:
    job: Job = main.__globals__["snakemake"]
    logging.basicConfig(filename=Path(job.log[0]), filemode="w", level=logging.WARNING)
    logging.getLogger("icimark").setLevel(logging.INFO)
    logging.captureWarnings(True)
    # Snakemake has limited BLAS and OpenMP, and pyarrow follows OpenMP's limit.
    try:
        main(job)
    except IcimarkError as error:
        logging.error("%s", error)
        sys.exit(f"\nicimark: {error}\n")
    except Exception:
        logging.exception("The job failed")
        raise
