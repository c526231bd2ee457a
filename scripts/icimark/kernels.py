"""What the compiled kernels share.

A kernel releases the GIL and works on one piece of a job; `threaded_map` runs the pieces.
So a job uses just the threads it was given, and its result does not depend on their number.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba
import numpy as np
from numba.extending import intrinsic, register_jitable
from platformdirs import user_cache_dir

Item = TypeVar("Item")
Result = TypeVar("Result")

# Compiled code goes to the user's cache, as the installation may be shared or read-only.
os.environ.setdefault("NUMBA_CACHE_DIR", user_cache_dir("icimark"))
numba.config.reload_config()

kernel: Callable[[Callable[..., Any]], Any] = numba.njit(
    cache=True, nogil=True, error_model="numpy"
)

# A step of a kernel, compiled into it. It may not allocate, so passing it arrays costs nothing.
inlined: Callable[[Callable[..., Any]], Any] = register_jitable(
    _nrt=False, forceinline=True, error_model="numpy"
)


_intrinsic: Callable[[Callable[..., Any]], Any] = intrinsic


@_intrinsic
def popcount(typing_context: Any, word: Any) -> Any:
    """The number of set bits in a 64-bit word, inside a kernel."""
    return numba.int64(numba.uint64), lambda context, builder, _, args: builder.ctpop(args[0])


def pack_bits(flags: np.ndarray) -> np.ndarray:
    """Pack the last axis into 64-bit words: flag i is bit i % 64 of word i // 64."""
    padding = [(0, 0)] * (flags.ndim - 1) + [(0, -flags.shape[-1] % 64)]
    packed = np.packbits(np.pad(flags.astype(bool), padding), axis=-1, bitorder="little")
    return np.ascontiguousarray(packed).view("<u8")


def threaded_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> list[Result]:
    """The function's result for each item, in order."""
    if threads <= 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, items))
