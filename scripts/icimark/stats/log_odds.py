"""From log odds to a probability, without SciPy, which is slow to import."""

import numpy as np
from numpy.typing import ArrayLike


def logistic(log_odds: ArrayLike) -> np.ndarray:
    """The logistic function, in a form that cannot overflow."""
    return 1 / (1 + np.exp(np.minimum(np.negative(log_odds), 700)))
