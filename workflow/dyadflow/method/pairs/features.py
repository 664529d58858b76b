"""All that the classifier sees of a pair in a frame."""

from math import ceil

import numpy as np

from dyadflow.arrays import Floats, Ints
from dyadflow.method.pairs.context import FURTHEST_SPAN, Context
from dyadflow.method.pairs.descriptor import pair_descriptor
from dyadflow.method.pairs.people import People
from dyadflow.parameters import PairParameters


def margin(parameters: PairParameters) -> int:
    """Return how many frames either side of a pair's own its features depend on."""
    return ceil(FURTHEST_SPAN * parameters.fps) + 2 if parameters.context else 0


class PairFeatures:
    def __init__(self, people: People, parameters: PairParameters) -> None:
        self.people = people
        self.context = Context(people, parameters.fps) if parameters.context else None

    def __call__(self, a: Ints, b: Ints) -> tuple[Floats, dict[str, Floats]]:
        """Return the descriptors of the pairs that rows `a` and `b` make, and their context."""
        position, facing = self.people.position, self.people.facing
        descriptors = pair_descriptor(position[a], position[b], facing[a], facing[b])
        return descriptors, self.context.of_pairs(a, b) if self.context else {}


def stacked(descriptors: Floats, context: dict[str, Floats]) -> Floats:
    """Return (pairs, features): the 144 numbers and then the context."""
    if not context:
        return descriptors
    return np.hstack([descriptors, np.array(list(context.values()), np.float32).T])
