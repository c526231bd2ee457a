"""Settings of the audit that every discovered model gets."""

from pydantic import Field

from icimark.config.base import Settings


class AuditSettings(Settings):
    folds: int = Field(5, ge=2, le=100)
    """Outer folds of the nested cross-validation."""
    repeats: int = Field(10, ge=0, le=1_000)
    """Repeats of the nested cross-validation; 0 turns it off."""
    permutations: int = Field(1_000, ge=0, le=100_000)
    """Label shuffles in the test of the whole search; 0 turns it off."""
