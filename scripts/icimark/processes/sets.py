"""Gene sets in the form that the kernels read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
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

    @classmethod
    def of_members(cls, genes: pd.Index, members: np.ndarray) -> Self:
        """From a 0/1 matrix of sets by genes. The sets have no names."""
        starts = np.append(0, members.sum(axis=1).cumsum())
        return cls(("",) * len(members), genes, members.nonzero()[1].astype(np.uint32), starts)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts)

    def take(self, wanted: np.ndarray) -> Self:
        """The sets that are marked True."""
        return replace(
            self,
            names=tuple(compress(self.names, wanted)),
            members=self.members[np.repeat(wanted, self.sizes)],
            starts=np.append(0, self.sizes[wanted].cumsum()),
        )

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
