"""From a score to the probability of a complete or partial response, against SD or PD."""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from icimark.core.response import ResponseRule
from icimark.models.record import Number, Record
from icimark.stats.log_odds import logistic
from icimark.stats.normal import Z95

PROBABILITY_OF: ResponseRule = "cr_pr_vs_sd_pd"
Variance = Annotated[float, Field(ge=0, le=1e6)]


class StartingRate(Record):
    """How often a cancer responds, when nothing else is known of the patient."""

    rate: float = Field(gt=0, lt=1)
    variance: Variance = 0.0  # of its log odds
    n: int = 0  # the patients of this cancer behind it
    score: Number = 0.0  # of a typical patient with this cancer

    @property
    def log_odds(self) -> float:
        return float(np.log(self.rate / (1 - self.rate)))


_NO_RATE = StartingRate(rate=0.5)


class Calibration(Record):
    """log odds = those of the cancer's starting rate + intercept + slope × (score − typical).

    The defaults suit a model whose score is already log odds.

    Attributes:
        rates: by cancer, in the words of `icimark.core.vocabulary`.
        other_rate: for any other cancer. With neither, the cancer adds nothing.
        covariance: of the intercept with the slope.
        cohort_variance: of the log odds between cohorts, for patients of one cancer and score.
        call_above: the probability above which the call is `responder`, in place of the model's
            threshold, which cannot suit cancers with different rates.
        n: the patients that it was fitted to.
        withheld: whether it serves no cancer, so that only evaluation gets its probabilities.
    """

    intercept: Number = 0.0
    slope: Number = 1.0
    rates: dict[str, StartingRate] = {}
    other_rate: StartingRate | None = None
    intercept_variance: Variance = 0.0
    slope_variance: Variance = 0.0
    covariance: Number = 0.0
    cohort_variance: Variance = 0.0
    call_above: float | None = Field(None, gt=0, lt=1)
    n: int = 0
    withheld: bool = False

    def rate_of(self, cancer: str | None) -> StartingRate | None:
        return self.rates.get(cancer or "", self.other_rate)

    def threshold_for(self, cancer: str | None) -> float:
        """The score whose probability is `call_above`. It is NaN if there is none."""
        if not (self.call_above and self.slope):
            return np.nan
        rate, cut = self.rate_of(cancer) or _NO_RATE, StartingRate(rate=self.call_above)
        return rate.score + (cut.log_odds - rate.log_odds - self.intercept) / self.slope

    def log_odds(self, scores: pd.Series, cancers: pd.Series) -> pd.DataFrame:
        """`log_odds` and their `variance`, for scores and cancers that share an index."""
        rates = [self.rate_of(cancer) or _NO_RATE for cancer in cancers]
        scores = scores - [rate.score for rate in rates]
        of_line = (
            self.intercept_variance + 2 * self.covariance * scores + self.slope_variance * scores**2
        )
        return pd.DataFrame(
            {
                "log_odds": self.intercept + self.slope * scores + [r.log_odds for r in rates],
                "variance": of_line.clip(0) + self.cohort_variance + [r.variance for r in rates],
            }
        )


def with_interval(log_odds: pd.DataFrame) -> pd.DataFrame:
    """`probability`, `low` and `high` (95%), from `log_odds` and `variance`.

    With no variance, nothing is known of the uncertainty, and there is no interval.
    """
    centre, variance = log_odds["log_odds"], log_odds["variance"]
    margin = Z95 * np.sqrt(variance.where(variance > 0))
    ends = pd.DataFrame({"probability": centre, "low": centre - margin, "high": centre + margin})
    return ends.apply(logistic)


def cut_for_calls(log_odds: pd.Series, response_rate: float) -> float:
    """The `call_above` that calls as many of these patients responders as there were.

    A weak score seldom reaches even odds. The cut is rounded up, so that a tie is not above it.
    """
    cut = logistic(log_odds.quantile(1 - response_rate))
    return min(float(np.ceil(cut * 1e4) / 1e4), 0.9999)
