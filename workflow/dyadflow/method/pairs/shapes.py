"""An animal's length, place and facing, from keypoints that are seen from above.

The usual shape of a sequence's bodies is laid over each of them, so the place does not jump when
a point goes missing. Points are complex numbers in pixels, with y upwards.
"""

from collections.abc import Sequence

import numpy as np

from dyadflow.core.arrays import Floats
from dyadflow.core.people import Vectors
from dyadflow.method.pairs.anatomy import kind_of, side_of
from dyadflow.method.pairs.steadying import mean, median

# Roughly how far forwards of the middle each part is, in body lengths.
ALONG = {
    **{"nose": 0.5, "mouth": 0.48, "eye": 0.4, "head": 0.4, "head_top": 0.4, "ear": 0.3},
    **{"neck": 0.25, "shoulder": 0.15, "thorax": 0.05, "centre": 0, "side": 0, "spine": 0},
    **{"hip": -0.25, "abdomen": -0.45, "tail_base": -0.5},
}
ACROSS = 0.08
WHOLE_BODY = 0.8  # parts that span this much are taken for the body's ends
STRAY = 0.25  # of a length: a point that is this far from its place counts half
LEAST_SPREAD = 0.04  # of a length: points closer than this give no direction
ROUNDS = 3


class Shape:
    """The usual shape of the bodies in `sample`. Its `length` is NaN if they show none."""

    def __init__(self, parts: Sequence[str], sample: Vectors) -> None:
        plan = _plan(parts)
        self._used = np.isfinite(plan)
        self._shape, self.length = np.zeros(self._used.sum(), complex), np.nan
        self.facing_parts: list[str] = []
        plan, sample = plan[self._used], sample[:, self._used]
        place, gaze = _fit(plan, sample, np.isfinite(sample) * 1.0, least_spread=0.01)
        if not (known := np.isfinite(gaze)).any():
            return
        aligned = (sample - place[:, None])[known] / gaze[known, None]
        # Each body has another middle if other points are missing, which the plan makes up for.
        seen = np.where(np.isnan(aligned), np.nan, plan)
        scale = median(_spread(aligned) / _spread(seen))
        aligned += (mean(seen) * scale - mean(aligned))[:, None]
        real, imaginary = (
            np.where(np.isnan(aligned), np.nan, x) for x in (aligned.real, aligned.imag)
        )
        shape = median(real, axis=0) + 1j * median(imaginary, axis=0)
        is_known = np.isfinite(shape)
        self._used[self._used], shape, plan = is_known, shape[is_known], plan[is_known]
        self._shape, self.length = shape, float(scale)
        if np.ptp(plan.real) >= WHOLE_BODY:
            front, back = shape[plan.real.argmax()].real, shape[plan.real.argmin()].real
            self._shape, self.length = shape - (front + back) / 2, float(np.ptp(shape.real))
        self.facing_parts = [name for name, used in zip(parts, self._used, strict=True) if used]

    def from_above(self, points: Vectors) -> tuple[Vectors, Vectors]:
        """Return each body's place, and its facing as a vector of length 1. Either may be NaN."""
        points = points[:, self._used]
        if not self.length > 0:
            return mean(points), np.full(len(points), complex(np.nan))
        # A tracker may be sure of a nose that is another animal's.
        apart = median(abs(points[:, :, None] - points[:, None]))
        astray = (apart - np.fmin.reduce(apart, axis=1, keepdims=True)) / 2
        for _ in range(ROUNDS):
            weights = np.nan_to_num(1 / (1 + (astray / (STRAY * self.length)) ** 4))
            place, gaze = _fit(self._shape, points, weights, LEAST_SPREAD * self.length)
            astray = abs(points - place[:, None] - np.nan_to_num(gaze)[:, None] * self._shape)
        return place, gaze

    def place_given(self, points: Vectors, gaze: Vectors) -> Vectors:
        """Return the places of bodies whose facing is known from elsewhere."""
        return mean(points[:, self._used] - gaze[:, None] * self._shape)


def _plan(parts: Sequence[str]) -> Vectors:
    """Return where each part roughly belongs, or NaN for those that swing about."""
    kinds = np.array([kind_of(name) for name in parts])
    along = np.array([ALONG.get(kind, np.nan) for kind in kinds], float)
    if (spine := kinds == "spine").sum() > 1:
        along[spine] = np.linspace(0.15, -0.3, spine.sum())
    tail = np.flatnonzero((kinds == "tail") | (kinds == "tail_tip"))
    if len(tail) and not (along <= ALONG["hip"]).any():
        along[tail[0]] = ALONG["tail_base"]
    if np.isnan(along).all():
        return np.zeros(len(parts), complex)
    return np.asarray(along + 1j * ACROSS * np.array([side_of(name) for name in parts]))


def _spread(points: Vectors, weights: Floats | float = 1) -> Floats:
    return np.asarray(np.sqrt(mean(abs(points - mean(points, weights)[:, None]) ** 2, weights)))


def _fit(
    shape: Vectors, points: Vectors, weights: Floats, least_spread: float
) -> tuple[Vectors, Vectors]:
    """Return the shift and the turn that best lay the shape over each row of points."""
    seen = np.where(np.isnan(points), np.nan, shape)
    middle, own_middle = mean(points, weights), mean(seen, weights)
    turn = mean((seen - own_middle[:, None]).conj() * (points - middle[:, None]), weights)
    is_clear = (_spread(seen, weights) > least_spread) & (abs(turn) > 0)
    gaze = np.sign(np.where(is_clear, turn, 0))
    return middle - gaze * own_middle, np.where(is_clear, gaze, np.nan)
