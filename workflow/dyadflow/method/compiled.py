"""The one way in which hot loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on first use and keep the machine code on disk.

    A kernel calls only kernels of its own module, since numba notices changes to that file alone.
    """
    # Reordering sums lets loops vectorise; infinities and NaN keep their meaning.
    vectorisable = {"reassoc", "contract", "nsz", "arcp"}
    jit = numba.njit(cache=True, fastmath=vectorisable, error_model="numpy")
    return cast(Function, jit(function))
