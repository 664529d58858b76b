"""All that the classifier sees of a pair in a frame."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.people import People, Vectors
from dyadflow.method.pairs.context import FURTHEST_SPAN, Context
from dyadflow.method.pairs.descriptor import pair_descriptor
from dyadflow.method.pairs.facing import MEMORY, PACE_SPAN, inferred_gaze
from dyadflow.method.pairs.keypoints import Keypoints
from dyadflow.method.pairs.measures import ROLE

ROLES = "roles"  # the last block, which changes its sign if the two swap

Blocks = dict[str, dict[str, Floats]]


class Recipe(NamedTuple):
    """Which features there are beside the published descriptor."""

    context: bool = False
    infer_facing: bool = False
    directed: bool = False
    """Whether some tell the first of the two from the second."""
    parts: Mapping[str, Sequence[str]] = {}
    """The names of each part's keypoints."""


class PairFeatures:
    """Describes pairs of these people, by descriptors (pairs, 144) and named features (pairs,)."""

    def __init__(self, people: People, gaze: Vectors, recipe: Recipe, fps: float) -> None:
        self._people, self._is_directed = people, recipe.directed and recipe.context
        self._makers: dict[str, Context | Keypoints] = {}
        if recipe.context:
            self._makers["context"] = Context(people, gaze, fps)
        if recipe.parts:
            groups = {part: [*map(people.parts.index, own)] for part, own in recipe.parts.items()}
            self._makers["keypoints"] = Keypoints(people, groups, fps)

    def __call__(self, a: Ints, b: Ints) -> tuple[Floats, Blocks]:
        """Return the descriptors of the pairs that rows `a` and `b` make, and the other blocks."""
        position, facing = self._people.position, self._people.facing
        blocks = {name: maker.of_pairs(a, b) for name, maker in self._makers.items()}
        roles = {x: own.pop(x) for own in blocks.values() for x in list(own) if x.startswith(ROLE)}
        blocks |= {ROLES: roles} if self._is_directed else {}
        return pair_descriptor(position[a], position[b], facing[a], facing[b]), blocks


def features_around(
    read: Callable[[range], People], window: range, recipe: Recipe, fps: float
) -> tuple[People, PairFeatures]:
    """Return the people that the features in a window of frames depend on, and what makes those."""

    def widened(seconds: float) -> range:
        margin = (ceil(seconds * fps) + 4) * recipe.context
        return range(window.start - margin, window.stop + margin)

    people = read(frames := widened(FURTHEST_SPAN))
    gaze = people.gaze
    if recipe.context and recipe.infer_facing and not gaze.all():
        longer = read(widened(FURTHEST_SPAN + MEMORY + PACE_SPAN))
        is_inside = (frames.start <= longer.frame) & (longer.frame < frames.stop)
        gaze = inferred_gaze(longer, fps)[is_inside]
    return people, PairFeatures(people, gaze, recipe, fps)


def stacked(descriptors: Floats, blocks: Blocks) -> Floats:
    """Return (pairs, features): the 144 numbers and then the other blocks."""
    if not (columns := [values for block in blocks.values() for values in block.values()]):
        return descriptors
    return np.hstack([descriptors, np.array(columns, np.float32).T])


def swapped(features: Floats, sizes: Mapping[str, int]) -> Floats:
    """Return those of the same pairs, with the second person first."""
    turned = features.copy()
    turned[:, features.shape[1] - sizes.get(ROLES, 0) :] *= -1
    return turned
