"""The paper's filter: the genes that most training samples express."""

import numpy as np


def expressed_genes(values: np.ndarray, zeros: np.ndarray, share: float) -> np.ndarray:
    """For each column of samples by genes: is it detected in at least this share of the samples?

    `zeros` has each sample's value for a gene that was not detected. NaN is not a detection.
    """
    return (values > zeros[:, None]).mean(axis=0) >= share
