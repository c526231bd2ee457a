"""TIDE (Jiang et al. 2018), through the optional tidepy.

TIDE compares each sample with its cohort's mean, so it has no model file and cannot score a
sample alone.
"""

import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout

import numpy as np
import pandas as pd

from icimark.core.cohort import Cohort, patient_keys
from icimark.core.errors import IcimarkError, NotEstimableError
from icimark.core.scales import log_tpm
from icimark.core.tsv import stack
from icimark.core.vocabulary import CONTROL, therapy_class_of
from icimark.data.formats.gene_table import gene_table
from icimark.predictors.outside import called

FEWEST_SAMPLES = 5  # to give the mean that each sample is compared with
FEWEST_GENES = 1_000  # TIDE correlates a sample with signatures that span the genome
_SAMPLES_AT_ONCE = 200  # tidepy makes several copies of what it is given
_CANCERS = {"melanoma": "Melanoma", "lung": "NSCLC"}  # in tidepy's words
_ANY_IMMUNOTHERAPY = ("immunotherapy", "icb", "ici")

logger = logging.getLogger(__name__)


def tide_scores(cohorts: Iterable[Cohort]) -> pd.DataFrame:
    """TIDE negated, so that above zero is a responder."""
    parts = [part for cohort in cohorts for part in _by_timepoint(cohort)]
    return called("tide", stack(parts, ["cohort", "sample", "score"]), threshold=0.0)


def _by_timepoint(cohort: Cohort) -> Iterator[pd.DataFrame]:
    """Apart, so that biopsies on treatment do not move the scores of those before it."""
    samples = cohort.samples.loc[cohort.assayed("expression")]
    settings = _settings(cohort)
    for timepoint, members in samples.groupby("timepoint"):
        try:
            scores = -_tide(cohort.take(members.index), settings.loc[members.index])
        except NotEstimableError as reason:
            logger.warning("No TIDE for %s (%s): %s", cohort.name, timepoint, reason)
            continue
        yield pd.DataFrame({"cohort": cohort.name, "sample": scores.index, "score": scores.array})


def _settings(cohort: Cohort) -> pd.DataFrame:
    """tidepy's `cancer` and `pretreat` for each sample, as its authors instruct.

    Earlier immunotherapy changes TIDE's rule, and other earlier treatment must not. A sample with
    no `prior_therapy` takes its patient's. Where that is unknown too, tidepy's default holds.
    """
    samples = cohort.samples
    prior = samples["prior_therapy"].astype("string")
    prior = prior.fillna(prior.groupby(patient_keys(samples)).transform("first"))
    named = set(prior.dropna())
    immunotherapies = set(filter(_is_immunotherapy, named))
    if others := named - immunotherapies:
        logger.info("%s: not taken as prior immunotherapy: %s", cohort.name, sorted(others))
    cancers = [_CANCERS.get(cancer, "Other") for cancer in samples["cancer"]]
    return pd.DataFrame({"cancer": cancers, "pretreat": prior.isin(immunotherapies)})


def _is_immunotherapy(text: str) -> bool:
    return text.casefold() in _ANY_IMMUNOTHERAPY or therapy_class_of(text) not in (None, CONTROL)


def _tide(cohort: Cohort, settings: pd.DataFrame) -> pd.Series:
    try:
        from tidepy.pred import TIDE
    except ImportError:
        raise IcimarkError(
            "The environment of this job lacks tidepy. Install it there, or set "
            "`comparison: {tide: false}`."
        ) from None

    assert cohort.expression is not None
    genes, samples = cohort.expression.dropna().axes
    # Given symbols, tidepy would lose the genes that were renamed after its table was made.
    entrez = dict(zip(gene_table().symbol, gene_table().entrez.tolist(), strict=True))
    genes = genes[genes.isin(entrez)]
    if len(samples) < FEWEST_SAMPLES or len(genes) < FEWEST_GENES:
        raise NotEstimableError(f"it needs {FEWEST_SAMPLES} samples and {FEWEST_GENES:,} genes")
    levels = log_tpm(cohort, genes)
    # tidepy's own guess at whether values are normalised is often wrong, so this is done for it.
    levels = levels - levels.mean(axis=0)
    centred = pd.DataFrame(levels.T, genes.map(entrez), samples, copy=False)
    blocks = settings.assign(block=np.arange(len(settings)) // _SAMPLES_AT_ONCE)
    try:
        with redirect_stdout(io.StringIO()) as remarks:
            results = [
                TIDE(centred[own.index], cancer=cancer, pretreat=pretreat, ignore_norm=True)
                for (cancer, pretreat, _), own in blocks.groupby(["cancer", "pretreat", "block"])
            ]
    except ValueError as error:  # none of the genes of one of its signatures
        raise NotEstimableError(str(error)) from None
    logger.info("tidepy on %s: %s", cohort.name, remarks.getvalue())
    return pd.concat(results)["TIDE"].reindex(samples)  # tidepy sorts by score
