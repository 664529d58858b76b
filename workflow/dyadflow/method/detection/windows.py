"""What a step is judged by: windows of 1, 3 and 6 seconds around it."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from dyadflow.core.arrays import Floats
from dyadflow.method.coding.roots import normalise_roots
from dyadflow.method.detection.lanes import STILL_STEPS, Step
from dyadflow.method.network.scaling import Scaling

REACH = 9  # steps to either side
AROUND = ((-1, 1), (-4, 4), (-REACH, REACH))
BESIDE = ((-STILL_STEPS - 4, -1), (1, STILL_STEPS + 4))
STILLNESS = 0.5

Place = tuple[int, int]  # the numbers of a lane, and of a step in it
Near = Mapping[int, Step]  # the moving steps within reach of one, by how far after it they come
Described = TypeVar("Described")


class CodeWindows(NamedTuple):
    """Their VLAD codes. A slice has `codes` features, and `power` normalises them.

    A still step also has those of the motion just before and just after it, which tell a pose that
    is held from a pause between two events. It ends in a constant, so that stillness can count.
    """

    codes: int
    power: float

    @property
    def sizes(self) -> tuple[int, int]:
        return len(AROUND) * self.codes, len(AROUND + BESIDE) * self.codes + 1

    def __call__(self, near: Near) -> Floats:
        if not near:
            return np.append(np.zeros(self.sizes[1] - 1, np.float32), np.float32(STILLNESS))
        spans = AROUND + BESIDE * (is_still := 0 not in near)
        shape = np.asarray(next(iter(near.values())).sums).shape
        features = np.zeros(len(spans) * self.codes + is_still, np.float32)
        sums = features[: len(spans) * self.codes].reshape(len(spans), *shape)
        for at, step in near.items():
            # Each window around holds the one before, so a step is added only to the shortest.
            shortest = next(n for n, (first, last) in enumerate(AROUND) if first <= at <= last)
            sums[shortest] += step.sums
            for n, (first, last) in enumerate(spans[len(AROUND) :], start=len(AROUND)):
                if first <= at <= last:
                    sums[n] += step.sums
        for n in range(1, len(AROUND)):
            sums[n] += sums[n - 1]
        normalise_roots(sums.reshape(-1, shape[1]), self.power, (len(AROUND) * shape[0]) ** -0.5)
        features[len(spans) * self.codes :] = STILLNESS
        return features


class EmbeddingWindows(NamedTuple):
    """Their mean embeddings, so that one picture serves every window that holds it."""

    scaling: Scaling

    @property
    def sizes(self) -> tuple[int, int]:
        return (size := len(AROUND) * len(self.scaling.mean)), size

    def __call__(self, near: Near) -> Floats:
        if not near:
            return np.zeros(self.sizes[0], np.float32)
        members = _members(near, AROUND)
        counts = members.sum(axis=1, keepdims=True)
        means = members @ np.array([step.embedding for step in near.values()]) / counts.clip(1)
        return np.ravel(self.scaling.applied(means) * (counts > 0) / len(AROUND) ** 0.5)


class Windows(Protocol):
    @property
    def sizes(self) -> tuple[int, int]:
        """How many features a moving step has, and how many a still one."""

    def __call__(self, near: Near) -> Floats: ...


class Linear(NamedTuple):
    weights: Floats
    """(labels, features)"""
    biases: Floats

    def scores(self, features: Floats) -> Floats:
        return np.asarray(self.weights[:, : len(features)] @ features + self.biases)


def windows_of(
    steps: Iterable[Step],
    describe: Callable[[Near], Described],
    wanted: Container[Place] | None = None,
) -> Iterator[tuple[Place, Described]]:
    """Describe each step that is wanted. Only the steps within reach are held."""
    lanes: dict[int, dict[int, Step]] = defaultdict(dict)

    def of_step(lane: int, index: int) -> Iterator[tuple[Place, Described]]:
        if index >= 0 and (wanted is None or (lane, index) in wanted):
            near = {at - index: one for at, one in lanes[lane].items() if at >= index - REACH}
            yield (lane, index), describe(near)

    def ended(lane: int) -> Iterator[tuple[Place, Described]]:
        count = counts.pop(lane)
        for index in range(count - REACH, count):
            yield from of_step(lane, index)
        del lanes[lane]

    counts: dict[int, int] = defaultdict(int)
    for step in steps:
        newest = counts[step.lane]
        counts[step.lane] = newest + 1
        if step.sums is not None:
            lanes[step.lane][newest] = step
        lanes[step.lane].pop(newest - 2 * REACH - 1, None)
        yield from of_step(step.lane, newest - REACH)
        if step.is_last:
            yield from ended(step.lane)
    for lane in list(counts):
        yield from ended(lane)


def _members(near: Near, spans: Iterable[tuple[int, int]]) -> Floats:
    return np.array([[first <= at <= last for at in near] for first, last in spans], np.float32)
