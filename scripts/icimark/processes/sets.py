"""Gene sets in the form that the kernels read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class GeneSets:
    """Set `i` is `genes[members[starts[i] : starts[i + 1]]]`, in the order it was given in."""

    names: tuple[str, ...]
    genes: pd.Index
    members: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, sets: Mapping[str, Sequence[str]]) -> Self:
        listed = np.array([gene for genes in sets.values() for gene in genes], dtype=object)
        members, genes = pd.factorize(listed, sort=True)
        starts = np.cumsum([0, *map(len, sets.values())])
        return cls(tuple(sets), pd.Index(genes), members.astype(np.uint32), starts)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts)

    def genes_of(self, position: int) -> list[str]:
        return list(self.genes[self.members[self.starts[position] : self.starts[position + 1]]])

    def pieces(self, size: int) -> Iterator[Self]:
        """Runs of consecutive sets. They keep `genes`, so one classifier serves them all."""
        for first in range(0, len(self), size):
            starts = self.starts[first : first + size + 1]
            yield replace(
                self,
                names=self.names[first : first + size],
                members=self.members[starts[0] : starts[-1]],
                starts=starts - starts[0],
            )
