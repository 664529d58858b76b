"""A model's scores over time, coarse enough to keep for hundreds of hours."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    from dyadflow.core.arrays import Floats

RATE = 3  # scores a second
FULL = 255  # stands for a score of 1


class Curves(NamedTuple):
    """Each label's score in the steps from `start` on, a byte for each."""

    start: float
    scores: Mapping[str, bytes]
    model: str = ""
    """The file of the model that gave them, if that is the model of a fold."""

    @classmethod
    def sampled(cls, labels: Sequence[str], edges: "Floats", log_odds: "Floats") -> Self:
        """Take the edges in seconds of some stretches, and their log odds (stretches, labels)."""
        import numpy as np  # planning a run does without it

        # Rounding may put the last one just beyond the end.
        middles = np.arange(edges[0] + 0.5 / RATE, edges[-1], 1 / RATE).clip(max=edges[-1])
        scores = (1 + np.tanh(log_odds[np.searchsorted(edges, middles) - 1] / 2)) / 2
        levels = np.rint(FULL * scores).astype(np.uint8)
        return cls(float(edges[0]), {x: levels[:, n].tobytes() for n, x in enumerate(labels)})
