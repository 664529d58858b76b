"""How far the parts of two bodies are from each other, how that changes, and how each body moves.

All is measured in body sizes, between points of the bodies themselves. So moving, turning, scaling
or mirroring the picture changes nothing. The left and right of a part count as one.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

import numpy as np

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.people import People, Vectors
from dyadflow.method.compiled import kernel
from dyadflow.method.pairs.measures import (
    ROLE,
    Named,
    change_a_second,
    either,
    mean_between,
    squashed,
    within_seconds,
)

# In seconds, either side of the frame.
INSTANT, LATELY = 0.1, 1.0
GLANCES = (0.2, 0.5, LATELY)
LONGEST_GAP = 1.0
TOUCH = 0.1  # body sizes, below which distances hardly differ
SLOW = 0.3  # body sizes a second


class Keypoints:
    """`groups` gives the indices of each part, with its left and right."""

    def __init__(self, people: People, groups: Mapping[str, Sequence[int]], fps: float) -> None:
        assert people.points is not None
        assert people.size is not None
        self.names, self.size = list(groups), people.size.astype(float)
        self.edges = np.cumsum([0, *map(len, groups.values())])
        chosen = people.points[:, np.concatenate(list(groups.values()))]
        self.points = np.ascontiguousarray(filled(people, chosen @ np.array([1, 1j]), fps))
        self.glances = [rows for span in GLANCES for rows in within_seconds(people, span, fps)]
        self.own = dict(self._of_bodies(people, fps))

    def of_pairs(self, a: Ints, b: Ints) -> dict[str, Floats]:
        """Return each feature, by name, of the pairs that rows `a` and `b` make."""
        now = self._distances(a, b)
        before, after, *others = (self._distances(rows[a], rows[b]) for rows in self.glances)
        change, usual = after - before, sum(others, now + before + after) / (3 + len(others))
        unrest = sum((abs(one - usual) for one in others), abs(now - usual)) / 2
        features = {}
        for (i, mine), (j, yours) in combinations_with_replacement(enumerate(self.names), 2):
            name = f"{mine} to {yours}"
            features[f"{name}, nearer"] = np.minimum(now[i, j], now[j, i])
            features[f"{name}, usually"] = np.minimum(usual[i, j], usual[j, i])
            features[f"{name}, change"] = change[i, j] + change[j, i]
            features[f"{name}, unrest"] = unrest[i, j] + unrest[j, i]
            if i != j:
                features[f"{name}, further"] = np.maximum(now[i, j], now[j, i])
                for when, values in {"": now, ", usually": usual, ", change": change}.items():
                    features[f"{ROLE}{name}{when}"] = values[i, j] - values[j, i]
        for name, values in self.own.items():
            features |= either(name, values[a], values[b])
        return features

    def _distances(self, a: Ints, b: Ints) -> Floats:
        """Return (parts, parts, pairs), as logarithms."""
        distances = _least_distances(self.points, self.edges, self.size, a, b)
        return np.asarray(np.log(distances + np.float32(TOUCH)))

    def _of_bodies(self, people: People, fps: float) -> Named:
        lately, centre = within_seconds(people, LATELY, fps), self.points.mean(axis=1)
        limbs = (self.points - centre[:, None]) / self.size[:, None]
        turning = abs(change_a_second(people, people.gaze, INSTANT, fps))
        pace = abs(change_a_second(people, centre, INSTANT, fps)) / self.size
        of_limbs = abs(change_a_second(people, limbs, INSTANT, fps))
        speeds = {"turning": turning, "speed of the body": pace}
        for name, values in zip(self.names, self._greatest(of_limbs), strict=True):
            speeds[f"speed of the {name}"] = values
        for name, values in speeds.items():
            yield name, squashed(values, SLOW) / 2
            yield f"{name}, usually", mean_between(squashed(values, SLOW).astype(float), *lately)
        reaches = self._greatest(abs(limbs - limbs[:, : self.edges[1]].mean(axis=1, keepdims=True)))
        for name, values in zip(self.names[1:], reaches[1:], strict=True):
            yield f"own {self.names[0]} to {name}", values / (2 * TOUCH)

    def _greatest(self, values: Floats) -> Floats:
        return np.asarray(np.maximum.reduceat(values, self.edges[:-1], axis=1).T)


def filled(people: People, points: Vectors, fps: float) -> Vectors:
    """Bridge each short gap in (rows, parts). In a long one, a part is taken to be mid-body."""
    assert people.box is not None
    rows, is_seen = np.arange(len(points))[:, None], np.isfinite(points)
    last = np.maximum.accumulate(np.where(is_seen, rows, 0))
    following = np.minimum.accumulate(np.where(is_seen, rows, len(points) - 1)[::-1])[::-1]
    start, end = (np.take_along_axis(points, ends, axis=0) for ends in (last, following))
    length = people.frame[following] - people.frame[last]
    share = (people.frame[:, None] - people.frame[last]) / length.clip(1)
    is_short = (people.person[last] == people.person[following]) & (length <= LONGEST_GAP * fps)
    bridged = start + share * (end - start)
    middle = people.box @ np.array([1, 1j, 0.5, 0.5j])
    return np.asarray(np.where(is_short & np.isfinite(bridged), bridged, middle[:, None]))


@kernel
def _least_distances(points: Vectors, edges: Ints, size: Floats, a: Ints, b: Ints) -> Floats:
    parts = len(edges) - 1
    distances = np.empty((parts, parts, len(a)), np.float32)
    for pair in range(len(a)):
        mine, yours, unit = points[a[pair]], points[b[pair]], (size[a[pair]] + size[b[pair]]) / 2
        for i in range(parts):
            for j in range(parts):
                least = np.inf
                for p in range(edges[i], edges[i + 1]):
                    for q in range(edges[j], edges[j + 1]):
                        offset = mine[p] - yours[q]
                        least = min(least, offset.real**2 + offset.imag**2)
                distances[i, j, pair] = np.sqrt(least) / unit
    return distances
