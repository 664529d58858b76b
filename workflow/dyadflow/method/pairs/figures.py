"""A person's size, place and facing, from the keypoints of a human figure.

Points are complex numbers in pixels, with y upwards. Lengths are shares of the body's height.
"""

from collections.abc import Sequence

import numpy as np

from dyadflow.core.arrays import Floats
from dyadflow.core.people import Vectors
from dyadflow.method.pairs.anatomy import kind_of, side_of
from dyadflow.method.pairs.steadying import mean, median

# How far each part of an upright adult is forwards, to the side and above the ground.
BUILD = {
    "nose": (0.06, 0, 0.915),
    "eye": (0.048, 0.019, 0.935),
    "ear": (0, 0.044, 0.925),
    "head": (0, 0, 0.93),
    "neck": (0, 0, 0.83),
    "shoulder": (0, 0.105, 0.82),
    "hip": (0, 0.065, 0.52),
}
ANKLE_HEIGHT = 0.04
HEAD, TRUNK = ("nose", "eye", "ear", "head"), ("neck", "shoulder", "hip")
# Parts that turn as one, and their weight. The last says little, since people lean.
RIGID = ((HEAD, 1), (("shoulder",), 1), (("hip",), 1), ((*HEAD, "neck", "shoulder"), 0.15))
LIMBS = (("hip", "knee", 0.24), ("knee", "ankle", 0.24), ("shoulder", "elbow", 0.17))
PRIOR = 2e-5
LEAST_EVIDENCE, LEAST_WITHOUT_A_FACE = 0.25, 0.7  # shoulders alone cannot tell left from right


class Figure:
    """Knows which keypoint is which."""

    def __init__(self, parts: Sequence[str]) -> None:
        self._parts, self._kinds = list(parts), [kind_of(name) for name in parts]
        build = np.array([BUILD.get(kind, (np.nan,) * 3) for kind in self._kinds])
        self._plan = build[:, 0] + 1j * build[:, 1] * [side_of(name) for name in parts]
        self._heights = build[:, 2]
        self.facing_parts = [name for name in parts if kind_of(name) in BUILD]

    def heights(self, points: Vectors) -> Floats:
        """Return the body's height as each of several lengths implies it. The trunk's is first."""
        top = self._level(points, ("shoulder", "neck"))
        trunk = abs(top - self._level(points, ("hip",))) / (BUILD["shoulder"][2] - BUILD["hip"][2])
        neck = abs((self._level(points, HEAD) - top).imag) / 0.105
        limbs = [
            abs(self._point(points, f"{side}_{a}") - self._point(points, f"{side}_{b}")) / share
            for a, b, share in LIMBS
            for side in ("left", "right")
        ]
        heights = np.column_stack([trunk, trunk, neck, *limbs])
        return np.where(heights > 0, heights, np.nan)

    def height_by_width(self, points: Vectors) -> float:
        """Return the usual height of those who are seen from above."""
        for kind in "shoulder", "hip", "ear":
            across = self._point(points, f"left_{kind}") - self._point(points, f"right_{kind}")
            if (width := float(median(abs(across)))) > 0:
                return width / (2 * BUILD[kind][1])
        return np.nan

    def uprightness(self, points: Vectors) -> Floats:
        """Return for each body 1 if it stands up in the image, 0 if not, and NaN if unknown."""
        top = self._level(points, ("shoulder", "neck"))
        up = top - self._level(points, ("hip",))
        up = np.where(np.isnan(up), 3 * (self._level(points, HEAD) - top), up)
        across = abs(self._point(points, "left_shoulder") - self._point(points, "right_shoulder"))
        is_up = (up.imag > abs(up.real)) & ~(abs(up) < 0.7 * across)
        return np.where(np.isnan(up), np.nan, is_up)

    def from_above(self, points: Vectors, size: float) -> tuple[Vectors, Vectors]:
        """Return each body's place, and its facing as a vector of length 1 or NaN."""
        turn = np.zeros(len(points), complex)
        for plan, seen, weight in self._rigid(points):
            turn += weight * (plan.conj() * seen).sum(axis=1)
        gaze = np.where(turn != 0, np.sign(turn), np.nan)
        return self._middle(points - size * self._plan * np.nan_to_num(gaze)[:, None], points), gaze

    def from_the_side(self, points: Vectors, size: Floats) -> tuple[Vectors, Vectors]:
        """Return where the feet would be if upright, and the facing as the camera sees it.

        A facing of (cos, sin) puts a part at x = forwards * cos - leftwards * sin, which is solved
        by least squares: the shoulders give the sine, and the face the cosine.
        """
        normal, target = np.tile(PRIOR * np.eye(2), (len(points), 1, 1)), np.zeros((len(points), 2))
        for plan, seen, weight in self._rigid(points / size[:, None]):
            design = np.stack([plan.real, -plan.imag], axis=-1)
            normal += weight * design.swapaxes(1, 2) @ design
            target += weight * np.einsum("rpk,rp->rk", design, seen.real)
        turn = np.linalg.solve(normal, target[..., None])[..., 0] @ [1, 1j]
        least = np.where(normal[:, 0, 0] > 2 * PRIOR, LEAST_EVIDENCE, LEAST_WITHOUT_A_FACE)
        gaze = np.where(abs(turn) > least, np.sign(turn), np.nan)
        offsets = (self._plan * np.nan_to_num(gaze)[:, None]).real + 1j * self._heights
        return self._middle(points - size[:, None] * offsets, points), gaze

    def soles(self, points: Vectors, size: Floats) -> Floats:
        """Return the y of the ground below the lower ankle."""
        left, right = (self._point(points, f"{side}_ankle") for side in ("left", "right"))
        lower = np.fmin(*(np.where(np.isnan(one), np.nan, one.imag) for one in (left, right)))
        return np.asarray(lower - ANKLE_HEIGHT * size)

    def _rigid(self, points: Vectors) -> list[tuple[Vectors, Vectors, float]]:
        """Return each rigid group's plan and points, about the middle of those that are seen."""
        groups = []
        for kinds, weight in RIGID:
            seen = points[:, columns := np.isin(self._kinds, kinds)]
            plan = np.where(np.isnan(seen), np.nan, self._plan[columns])
            plan, seen = (np.nan_to_num(one - mean(one)[:, None]) for one in (plan, seen))
            groups.append((plan, seen, weight))
        return groups

    def _middle(self, estimates: Vectors, points: Vectors) -> Vectors:
        """Trust the trunk, then the head, and limbs only if nothing else is known by name."""
        trunk, head = (self._level(estimates, kinds) for kinds in (TRUNK, HEAD))
        return np.where(np.isnan(trunk), head if self.facing_parts else mean(points), trunk)

    def _level(self, points: Vectors, kinds: Sequence[str]) -> Vectors:
        return mean(points[:, np.isin(self._kinds, kinds)])

    def _point(self, points: Vectors, name: str) -> Vectors:
        if name not in self._parts:
            return np.full(len(points), complex(np.nan, np.nan))
        return points[:, self._parts.index(name)]
