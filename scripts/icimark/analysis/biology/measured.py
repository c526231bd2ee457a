"""The genes that a cohort measured well enough to rank, correlate or test."""

import numpy as np
import pandas as pd

from icimark.core.cohort import Cohort


def measured_genes(cohort: Cohort, min_expressed: float) -> pd.DataFrame:
    """Genes by samples, for genes above zero in that share of samples.

    A missing value takes its gene's median, so that it is neither high nor low.
    """
    assert cohort.expression is not None, f"{cohort.name} has no expression"
    detected = cohort.expression.notna()
    if cohort.info.orderable:  # centred values have no zero to be above
        detected = cohort.expression > cohort.info.zero
    kept = cohort.expression[detected.any(axis=1) & (detected.mean(axis=1) >= min_expressed)]
    values = kept.to_numpy(copy=True)
    gaps = np.isnan(values).any(axis=1)
    medians = np.nanmedian(values[gaps], axis=1, keepdims=True) if gaps.any() else 0
    values[gaps] = np.where(np.isnan(values[gaps]), medians, values[gaps])
    return pd.DataFrame(values, kept.index, kept.columns, copy=False)
