"""A codebook by k-means (Lloyd 1982), in which a point's code is its nearest centre."""

import numpy as np
from scipy import sparse

from dyadflow.arrays import Floats

BLOCK = 256  # points whose closeness to the centres stays in the processor's cache


def k_means(points: Floats, count: int, iterations: int, rng: np.random.Generator) -> Floats:
    """Return centres, starting from random points. One that loses all its points stays put."""
    centres = points[rng.choice(len(points), count, replace=False)]
    for _ in range(iterations):
        members = nearest_centre(points, centres).T
        sizes = members.sum(axis=1)[:, None]
        np.divide(members @ points, sizes, out=centres, where=sizes > 0)
    return centres


def nearest_centre(points: Floats, centres: Floats) -> sparse.csr_array:
    """Return codes (points, centres) with a 1 at each point's nearest centre."""
    # With a 1 after each point x, one product gives x . c - |c|^2 / 2, which the nearest maximises.
    extended = np.vstack([centres.T, np.vecdot(centres, centres) / -2])
    block, nearest = np.ones((BLOCK, len(extended)), centres.dtype), np.empty(len(points), np.intp)
    for first in range(0, len(points), BLOCK):
        count = min(BLOCK, len(points) - first)
        block[:count, :-1] = points[first : first + count]
        (block[:count] @ extended).argmax(axis=1, out=nearest[first : first + count])
    entries = np.ones(len(points), np.float32), nearest, np.arange(len(points) + 1)
    return sparse.csr_array(entries, shape=(len(points), len(centres)))
