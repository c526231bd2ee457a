"""Timing for the benchmarks. A figure is a ratio to a baseline timed in the same run."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Measurement(NamedTuple):
    """`target` is the least speed-up, baseline over ours, that meets the goal."""

    work: str
    seconds: float
    baseline: str
    baseline_seconds: float
    target: float | None = None
    note: str = ""

    @property
    def speedup(self) -> float:
        return self.baseline_seconds / self.seconds


def best_time(
    work: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The shortest of a few runs. The first one pays for compiling and for cold caches."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)
