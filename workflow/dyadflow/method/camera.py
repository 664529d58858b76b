"""The camera's motion: the affine flow that most of the frame follows.

It is an array (3, 2): the flow (u, v) at the frame's centre, and its change across the frame's
width and down its height.
"""

import numpy as np

from dyadflow.arrays import Floats

SAMPLED_ROWS = 20
ROUNDS = 8
BACKGROUND_SHARE = 0.3  # of the frame, at least, is taken to move with the camera
CENTRE_TRUST = 0.1
FLOW_NOISE = 0.03  # pixels


def camera_motion(flow: Floats) -> Floats:
    """Fit by least squares, weighing down in each round the cells that move otherwise."""
    stride = max(len(flow) // SAMPLED_ROWS, 1)
    sampled = slice(stride // 2, None, stride)
    vectors = flow[sampled, sampled].reshape(-1, 2).astype(float)
    x, y = np.meshgrid(_centres(flow.shape[1])[sampled], _centres(flow.shape[0])[sampled])
    terms = np.column_stack([np.ones(x.size), x.ravel(), y.ravel()])
    # People are framed in the middle, so the edges are likelier to be background.
    trust = CENTRE_TRUST + (2 * abs(terms[:, 1:]).max(axis=1)) ** 2
    rank = int(BACKGROUND_SHARE * len(vectors))

    motion = np.zeros((3, 2))
    motion[0] = np.median(vectors, axis=0)
    for _ in range(ROUNDS):
        misfits = np.square(vectors - terms @ motion) @ np.ones(2)
        tolerance = max(2 * np.partition(misfits, rank)[rank], FLOW_NOISE**2)
        weighted = terms.T * (trust / np.square(1 + misfits / tolerance))
        motion = np.linalg.solve(weighted @ terms + 1e-9 * np.eye(3), weighted @ vectors)
    return motion.astype(np.float32)


def camera_flow(motion: Floats, rows: int, columns: int) -> Floats:
    """Return the flow (rows, columns, 2) that the camera's motion alone would give."""
    across = (motion[0] + _centres(columns)[:, None] * motion[1]).ravel()
    down = np.tile(_centres(rows)[:, None] * motion[2], columns)
    return np.asarray((across + down).reshape(rows, columns, 2))


def _centres(cells: int) -> Floats:
    return (np.arange(cells, dtype=np.float32) + 0.5) / cells - 0.5
