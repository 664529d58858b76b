"""What the people around someone do: a queue, a ring and a passing crowd all differ."""

import numpy as np

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.people import People, Vectors
from dyadflow.method.compiled import kernel

REACH = 12.0  # metres, at which a neighbour's weight has fallen to 0
STILL_SPEED = 0.4  # metres a second
AROUND = (
    *("crowding", "same facing", "parallel facing", "ahead", "ahead or behind", "facing me"),
    *("in file", "speed", "relative speed", "forward speed"),
)
STANDING = ("ahead or behind", "same facing", "face to face", "distance", "stillness", "number")


def surroundings(people: People, velocity: Vectors, gaze: Vectors) -> tuple[Floats, Floats]:
    """Return (rows, AROUND) and (rows, STANDING).

    The first is a mean over each person's neighbours. The second is the formation of those who
    stand still there: a mean, over them, of how each stands to the nearest others.
    """
    order, starts = people.by_frame
    stillness = np.exp(-np.square(abs(velocity) / STILL_SPEED)) + 0.05
    around, standing = np.zeros((len(order), len(AROUND))), np.zeros((len(order), len(STANDING)))
    place, gaze = people.place[order], gaze[order]
    _look_around(place, gaze, velocity[order], stillness[order], starts, around, standing)
    back = np.argsort(order)
    return around[back], standing[back]


@kernel
def _look_around(
    place: Vectors,
    gaze: Vectors,
    velocity: Vectors,
    stillness: Floats,
    starts: Ints,
    around: Floats,
    standing: Floats,
) -> None:
    for frame in range(len(starts) - 1):
        first, count = starts[frame], starts[frame + 1] - starts[frame]
        nearest, weights = np.zeros((count, 5)), np.empty((count, count))
        for i in range(count):
            me, total, closeness = first + i, 0.0, 1e-3
            for j in range(count):
                you = first + j
                offset = place[you] - place[me]
                squared = offset.real**2 + offset.imag**2
                weight = max(1 - squared / REACH**2, 0.0) ** 3
                weights[i, j] = weight
                if weight == 0 or i == j:
                    continue
                distance = np.sqrt(squared)
                way = offset * (1 / max(distance, 1e-6))
                same, ahead = _dot(gaze[me], gaze[you]), _dot(gaze[me], way)
                at_me, apart = -_dot(gaze[you], way), velocity[you] - velocity[me]
                values = (
                    same,
                    same * same,
                    ahead,
                    ahead * ahead,
                    at_me,
                    same * ahead * ahead,
                    _squashed(np.sqrt(_dot(velocity[you], velocity[you]))),
                    _squashed(np.sqrt(_dot(apart, apart))),
                    _squashed(_dot(velocity[you], gaze[you])),
                )
                total += weight
                for k in range(len(values)):
                    around[me, k + 1] += weight * values[k]
                near = weight * stillness[you] / (distance + 0.3) ** 3
                closeness += near
                for k, value in enumerate((ahead * ahead, same, ahead * at_me, distance)):
                    nearest[i, k] += near * value
            for k in range(1, around.shape[1]):
                around[me, k] /= total + 0.1
            around[me, 0] = np.log1p(total)
            for k in range(4):
                nearest[i, k] /= closeness
            nearest[i, 3], nearest[i, 4] = np.log(nearest[i, 3] + 0.2), stillness[me]
        for i in range(count):
            total = 0.0
            for j in range(count):
                if weights[i, j] > 0:
                    weight = weights[i, j] * stillness[first + j]
                    total += weight
                    for k in range(5):
                        standing[first + i, k] += weight * nearest[j, k]
            for k in range(5):
                standing[first + i, k] /= total
            standing[first + i, 5] = np.log1p(total)


@kernel
def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@kernel
def _squashed(speed: float) -> float:
    return 3 * speed / (abs(speed) + 1)
