"""Who is near whom. A pair that is not costs one comparison."""

from collections.abc import Iterator

import numpy as np

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.people import People
from dyadflow.method.compiled import kernel

BATCH = 20_000  # pairs, whose features then stay in the processor's cache
NEAREST = 5  # others, with whom each person may have an event
JUDGED_A_SECOND = 10


def stride_at(fps: float) -> int:
    """Return how many frames apart a pair is judged, in looking for events."""
    return max(round(fps / JUDGED_A_SECOND), 1)


def close_pairs(
    people: People, reach: float | Floats, frames: range
) -> Iterator[tuple[Ints, Ints]]:
    """Yield, in batches of whole frames, the two rows of each pair that is at most `reach` apart.

    They come by frame, then by first and second person. If each row has a reach of its own, the
    longer of the two counts.
    """
    order, starts = people.by_frame
    done, stop = np.searchsorted(people.frame[order[starts[:-1]]], [frames.start, frames.stop])
    positions = np.ascontiguousarray(people.position[order], float)
    squared = np.broadcast_to(np.square(reach, dtype=float), len(people))[order]
    while done < stop:
        found = np.empty((2, BATCH + np.diff(starts).max() ** 2 // 2), np.int64)
        count, done = _collect(positions, starts, done, stop, squared, BATCH, found)
        if count:
            yield order[found[0, :count]], order[found[1, :count]]


def nearest_pairs(
    people: People, reach: float, frames: range, fps: float
) -> Iterator[tuple[Ints, Ints]]:
    """Yield the close pairs in which events are sought, whose number grows only with the crowd."""
    if not len(rows := np.flatnonzero(people.frame % stride_at(fps) == 0)):
        return
    judged = People(people.person, people.frame, people.position, people.facing)[rows]
    order, starts = judged.by_frame
    own = np.empty(len(rows))
    own[order] = _furthest_neighbours(np.ascontiguousarray(judged.position[order], float), starts)
    for a, b in close_pairs(judged, np.minimum(own * (1 + 1e-9), reach), frames):
        yield rows[a], rows[b]


@kernel
def _furthest_neighbours(positions: Floats, starts: Ints) -> Floats:
    """Return how far each row is from the last of its nearest others."""
    furthest, least = np.empty(len(positions)), np.empty(NEAREST + 1)  # itself too
    for frame in range(len(starts) - 1):
        for a in range(starts[frame], starts[frame + 1]):
            least[:] = np.inf
            for b in range(starts[frame], starts[frame + 1]):
                squared, place = _squared_distance(positions, a, b), NEAREST
                if squared < least[place]:
                    while place and least[place - 1] > squared:
                        least[place], place = least[place - 1], place - 1
                    least[place] = squared
            furthest[a] = np.sqrt(least[NEAREST])
    return furthest


@kernel
def _collect(
    positions: Floats, starts: Ints, frame: int, stop: int, reach: Floats, enough: int, found: Ints
) -> tuple[int, int]:
    count = 0
    while frame < stop and count < enough:
        for a in range(starts[frame], starts[frame + 1]):
            for b in range(a + 1, starts[frame + 1]):
                if _squared_distance(positions, a, b) <= max(reach[a], reach[b]):
                    found[0, count], found[1, count] = a, b
                    count += 1
        frame += 1
    return count, frame


@kernel
def _squared_distance(positions: Floats, a: int, b: int) -> float:
    across, along = positions[b, 0] - positions[a, 0], positions[b, 1] - positions[a, 1]
    return float(across * across + along * along)
