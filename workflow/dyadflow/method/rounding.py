"""Round to 8 bits, so that a cache holds a quarter of the bytes and still the exact values."""

import numpy as np
from numpy.typing import NDArray

from dyadflow.arrays import Floats

MOST_STEPS = 127


def in_steps(array: Floats, axis: int | None) -> tuple[NDArray[np.int8], Floats]:
    """Return whole numbers and the size of their step, which is shared along `axis`.

    A step is a power of two, so what has been rounded once does not change again.
    """
    largest = abs(array).max(axis=axis, initial=np.float32(1e-20))
    step = np.ldexp(np.float32(1), np.frexp(largest / np.float32(MOST_STEPS + 0.25))[1])
    return np.rint(array / step).astype(np.int8), step


def rounded(array: Floats, axis: int | None) -> Floats:
    steps, step = in_steps(array, axis)
    return steps * step
