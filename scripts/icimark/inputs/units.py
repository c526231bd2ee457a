"""The units of expression."""

from typing import Literal

Unit = Literal[
    "fpkm", "tpm", "counts", "intensity", "log2_fpkm", "log2_tpm", "log2_counts", "log2_intensity"
]
