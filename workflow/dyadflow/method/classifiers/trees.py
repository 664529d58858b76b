"""The votes of decision trees that are kept as flat arrays."""

import numpy as np

from dyadflow.core.arrays import Floats, Image, Ints
from dyadflow.method.compiled import kernel

FULL = 255  # stands for a whole vote
BLOCK = 128  # points, whose features stay in the processor's cache for all trees


@kernel
def votes(points: Floats, roots: Ints, nodes: Ints, thresholds: Floats, leaves: Image) -> Floats:
    """Return (points, classes), from 0 to 1.

    A node is a feature and its second child, to which a point goes if it is over the threshold.
    The first child follows it. A node with a negative feature is a row of `leaves` instead.
    """
    sums = np.zeros((len(points), leaves.shape[1]), np.float32)
    for first in range(0, len(points), BLOCK):
        for root in roots:
            for point in range(first, min(first + BLOCK, len(points))):
                node = root
                while nodes[node, 0] >= 0:
                    is_over = points[point, nodes[node, 0]] > thresholds[node]
                    node = nodes[node, 1] if is_over else node + 1
                for column in range(leaves.shape[1]):
                    sums[point, column] += leaves[nodes[node, 1], column]
    return sums / np.float32(FULL * len(roots))
