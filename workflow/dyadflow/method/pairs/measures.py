"""The few operations that the features of a pair are built from."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.people import People

ROLE = "first less second: "  # starts the name of a feature that changes its sign if the two swap

Named = Iterator[tuple[str, Floats]]


def within_seconds(people: People, seconds: float, fps: float) -> tuple[Ints, Ints]:
    """Return, for each row, the person's first and last rows that lie so near to it."""
    return people.window(max(round(seconds * fps), 1))


def change_a_second(people: People, values: NDArray[Any], span: float, fps: float) -> NDArray[Any]:
    """Return how quickly the values change, within `span` seconds either side of each row."""
    first, last = within_seconds(people, span, fps)
    seconds = np.maximum(people.frame[last] - people.frame[first], 1) / fps
    return np.asarray(((values[last] - values[first]).T / seconds).T)


def mean_between(values: NDArray[Any], first: Ints, last: Ints) -> NDArray[Any]:
    """Return, for each row, the mean of the values from its row `first` to its row `last`."""
    totals = np.cumsum(values, axis=0)
    return np.asarray(((totals[last] - totals[first] + values[first]).T / (last + 1 - first)).T)


def either(name: str, a: Floats, b: Floats) -> Named:
    """Yield what the two have, whichever is named first, and then who has more."""
    yield f"{name}, lesser", np.minimum(a, b)
    yield f"{name}, greater", np.maximum(a, b)
    yield f"{ROLE}{name}", a - b


def squashed(values: Floats, unit: float) -> Floats:
    """Above the `unit`, they grow as logarithms."""
    return np.asarray(np.arcsinh(values / unit, dtype=np.float32))
