"""Who is near whom."""

from collections.abc import Iterator

import numpy as np

from dyadflow.arrays import Floats, Ints
from dyadflow.method.compiled import kernel
from dyadflow.method.pairs.people import People

BATCH = 20_000  # pairs, whose features then stay in the processor's cache


def close_pairs(people: People, reach: float, frames: range) -> Iterator[tuple[Ints, Ints]]:
    """Yield, in batches of whole frames, the two rows of each pair that is at most `reach` apart.

    They come by frame, then by first and second person. A pair further apart costs one comparison.
    """
    order, starts = people.by_frame
    done, stop = np.searchsorted(people.frame[order[starts[:-1]]], [frames.start, frames.stop])
    positions = np.ascontiguousarray(people.position[order], float)
    while done < stop:
        found = np.empty((2, BATCH + np.diff(starts).max() ** 2 // 2), np.int64)
        count, done = _collect(positions, starts, done, stop, reach, BATCH, found)
        if count:
            yield order[found[0, :count]], order[found[1, :count]]


@kernel
def _collect(
    positions: Floats, starts: Ints, frame: int, stop: int, reach: float, enough: int, found: Ints
) -> tuple[int, int]:
    count = 0
    while frame < stop and count < enough:
        for a in range(starts[frame], starts[frame + 1]):
            x, y = positions[a, 0], positions[a, 1]
            for b in range(a + 1, starts[frame + 1]):
                if (positions[b, 0] - x) ** 2 + (positions[b, 1] - y) ** 2 <= reach * reach:
                    found[0, count], found[1, count] = a, b
                    count += 1
        frame += 1
    return count, frame
