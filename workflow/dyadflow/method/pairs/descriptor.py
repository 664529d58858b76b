"""The pair interaction descriptor: 36 pose configurations at each of 4 distances."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from dyadflow.core.arrays import Floats, Ints
from dyadflow.method.compiled import kernel

POSES = 8
CONFIGURATIONS = 36
DISTANCES = np.array([0.2, 0.6, 2.0, 6.5])  # metres
SIZE = len(DISTANCES) * CONFIGURATIONS
ONE_SPOT = 1e-6  # metres


def compression_matrix() -> Floats:
    """Return Sc (36, 64), which sums the cells (r, c) that look alike from some viewpoint.

    Once the line between the two is across the view, only a half turn is left. It swaps them.

    >>> compression_matrix().shape
    (36, 64)
    """
    half, cells = POSES // 2, list(product(range(POSES), repeat=2))
    canonical = [min((r, c), ((c + half) % POSES, (r + half) % POSES)) for r, c in cells]
    return np.array([[one == kind for one in canonical] for kind in sorted(set(canonical))], float)


CONFIGURATION_OF = compression_matrix().argmax(axis=0).reshape(POSES, POSES)


def pair_descriptor(
    position_a: ArrayLike, position_b: ArrayLike, facing_a: ArrayLike, facing_b: ArrayLike
) -> Floats:
    """Return (pairs, 144): the 36 configurations of the nearest distance bin, then the next, ...

    Positions are (pairs, 2), in metres. A facing is headings (pairs,) in degrees, or pose scores
    (pairs, 8); NaN means unknown, and counts as equal scores.
    Distances beyond the first or last bin fall wholly in it.
    Two people at one spot get the mean over the directions that the line between them might have.

    >>> face_to_face = pair_descriptor([[0, 0]], [[2, 0]], [0], [180])
    >>> face_to_face.reshape(4, 36).sum(axis=1)
    array([0., 0., 1., 0.], dtype=float32)
    """
    offsets = np.subtract(position_b, position_a, dtype=float)
    if offsets.ndim != 2 or offsets.shape[1] != 2 or not np.isfinite(offsets).all():
        raise ValueError("positions must be finite and have the shape (pairs, 2)")
    facings = []
    for facing in (np.asarray(facing_a, float), np.asarray(facing_b, float)):
        if facing.shape not in ((len(offsets),), (len(offsets), POSES)):
            raise ValueError("a facing must have the shape (pairs,) or (pairs, 8)")
        facings.append(np.ascontiguousarray(facing[:, None] if facing.ndim == 1 else facing))
    descriptors = np.zeros((len(offsets), SIZE), np.float32)
    _describe(np.ascontiguousarray(offsets), facings[0], facings[1], CONFIGURATION_OF, descriptors)
    return descriptors


@kernel
def _describe(offsets: Floats, a: Floats, b: Floats, configuration_of: Ints, out: Floats) -> None:
    pose_a, pose_b = np.empty(POSES), np.empty(POSES)
    for pair in range(len(offsets)):
        dx, dy = offsets[pair, 0], offsets[pair, 1]
        distance, near = np.sqrt(dx * dx + dy * dy), 0
        while near < len(DISTANCES) - 2 and distance > DISTANCES[near + 1]:
            near += 1
        to_far = (distance - DISTANCES[near]) / (DISTANCES[near + 1] - DISTANCES[near])
        to_far = min(max(to_far, 0.0), 1.0)

        lines = 1 if distance >= ONE_SPOT else 2 * POSES
        for line in range(lines):
            angle = np.degrees(np.arctan2(dy, dx))
            if lines > 1:  # counted from each one's heading, so that it turns with the scene
                angle = _a_heading(a[pair], b[pair]) if line % 2 else _a_heading(b[pair], a[pair])
                angle += line // 2 * 360 / POSES
            _turn(a[pair], angle, pose_a)
            _turn(b[pair], angle, pose_b)
            for r in range(POSES):
                if pose_a[r] == 0:
                    continue
                for c in range(POSES):
                    both = min(pose_a[r], pose_b[c]) / lines
                    cell = near * CONFIGURATIONS + configuration_of[r, c]
                    out[pair, cell] += both * (1 - to_far)
                    out[pair, cell + CONFIGURATIONS] += both * to_far


@kernel
def _a_heading(first: Floats, second: Floats) -> float:
    if len(first) == 1 and np.isfinite(first[0]):
        return float(first[0])
    return float(second[0]) if len(second) == 1 and np.isfinite(second[0]) else 0.0


@kernel
def _turn(facing: Floats, angle: float, pose: Floats) -> None:
    """Fill `pose` with the scores of `facing` as seen with +x turned to `angle`."""
    is_heading = len(facing) == 1
    if not np.isfinite(facing.sum()):
        pose[:] = 1 / POSES
        return
    # A heading is turned first and binned afterwards, or its bins would depend on the view.
    shift = ((facing[0] if is_heading else 0.0) - angle) * POSES / 360
    whole = int(np.floor(shift))
    part = shift - whole
    pose[:] = 0
    for k in range(len(facing)):
        score = 1.0 if is_heading else facing[k]
        pose[(k + whole) % POSES] += score * (1 - part)
        pose[(k + whole + 1) % POSES] += score * part
