"""Bodies in the image, from keypoints: the place, facing and size of each, steady in time."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dyadflow.core.arrays import Floats
from dyadflow.core.people import People, Vectors
from dyadflow.method.pairs.anatomy import is_person, kind_of
from dyadflow.method.pairs.figures import Figure
from dyadflow.method.pairs.ground import foot_slope, levelled
from dyadflow.method.pairs.overhead import size_by_spacing
from dyadflow.method.pairs.samples import as_xy
from dyadflow.method.pairs.shapes import Shape
from dyadflow.method.pairs.steadying import by_person, filled, mean, median, steadied

REACH = 10  # frames
MARGIN = 4 * REACH  # the size is steadied, and then the feet that rest on it
PADDING = 0.07  # of the size: keypoints lie inside the body's outline


class Bodies(NamedTuple):
    """In the image, with y upwards. NaN is unknown."""

    place: Vectors
    """The middle from above, and the feet at eye level."""
    gaze: Vectors
    """From above, in the image. At eye level, 1 is to the right and 1j away from the camera."""
    size: Floats


class FromAbove:
    """All bodies of a sequence have one size, so that it can be the unit of length."""

    def __init__(self, sample: People) -> None:
        points = points_of(sample)
        self._model = (
            Figure(sample.parts) if is_person(sample.parts) else Shape(sample.parts, points)
        )
        self.facing_parts = self._model.facing_parts
        if isinstance(self._model, Figure):
            upright = median(median(self._model.heights(points)))
            self.size = float(np.fmax(self._model.height_by_width(points), upright))
        else:
            self.size = self._model.length
        if not self.size > 0:
            self.size = float(median(_extent(points)))
        self.is_guessed = not self.size > 0
        if self.is_guessed:
            middle = mean(points)
            self.size = size_by_spacing(replace(sample, position=as_xy(middle)))

    def __call__(self, people: People) -> Bodies:
        points, size = points_of(people), np.full(len(people), self.size)
        if isinstance(self._model, Figure):
            return Bodies(*self._model.from_above(points, self.size), size)
        place, gaze = self._model.from_above(points)
        # A lone nose shows no facing, but the frames around it tell on which side its body is.
        turn = np.where(np.isnan(gaze)[:, None], np.nan, as_xy(gaze))
        around = np.sign(filled(turn[:, 0], people, 0) + 1j * filled(turn[:, 1], people, 0))
        place = np.where(np.isnan(gaze), self._model.place_given(points, around), place)
        return Bodies(place, gaze, size)


class AtEyeLevel:
    """Each person's proportions are learned first, so that it matters little which limbs show."""

    def __init__(self, sample: People, count: int) -> None:
        self._figure, self._above = Figure(sample.parts), FromAbove(sample)
        self._is_person, self.facing_parts = is_person(sample.parts), self._above.facing_parts
        heights = self._heights(sample)
        ratios = heights / heights[:, :1]
        own, usual = (
            by_person(ratios, sample.person, count),
            np.nan_to_num(median(ratios, 0), nan=1),
        )
        self._proportions = np.where(np.isnan(own), usual, own)
        sizes = median(heights / self._proportions[sample.person])
        self.is_guessed = self._above.is_guessed and not np.isfinite(sizes).any()
        self.size = float(np.nan_to_num(median(sizes), nan=self._above.size))
        self._sizes = np.nan_to_num(by_person(sizes, sample.person, count), nan=self.size)
        self.statures: Floats = np.ones(count)
        """What each person's size is to be multiplied by, to be that of an average person there."""
        self._legs: Floats = np.zeros(count)
        points = points_of(sample)
        soles = self._figure.soles(points, sizes)
        if (stands := np.isfinite(soles)).any():
            feet = self._figure.from_the_side(points[stands], sizes[stands])[0]
            drop = np.where(np.isnan(feet), np.nan, soles[stands] - feet.imag) / sizes[stands]
            self._legs = np.nan_to_num(by_person(drop, sample.person[stands], count))
            boxes = np.column_stack([0 * soles, -soles - sizes, sizes, sizes])[stands]
            frames = sample.frame[stands]
            level = levelled(boxes, frames, foot_slope([(boxes, frames)]))[:, 3] / sizes[stands]
            self.statures = np.nan_to_num(by_person(level, sample.person[stands], count), nan=1)

    def __call__(self, people: People) -> Bodies:
        sizes = median(self._heights(people) / self._proportions[people.person])
        size = steadied(filled(sizes, people, self._sizes[people.person]), people, REACH)
        if not self._is_person:
            place, gaze, _ = self._above(people)
            return Bodies(place, np.where(gaze.real != 0, np.sign(gaze.real), np.nan) + 0j, size)
        points = points_of(people)
        feet, gaze = self._figure.from_the_side(points, size)
        drop = np.where(np.isnan(feet), np.nan, self._figure.soles(points, size) - feet.imag) / size
        steady = steadied(filled(drop, people, self._legs[people.person]), people, REACH)
        return Bodies(feet + 1j * steady * size, gaze, size)

    def _heights(self, people: People) -> Floats:
        if self._is_person:
            return self._figure.heights(points_of(people))
        extent = _extent(points_of(people))
        return np.where(extent > 0, extent, np.nan)[:, None]


def box_around(people: People, size: Floats) -> Floats:
    """Return the box around each body, which leaves out a long tail."""
    assert people.points is not None
    kinds = [kind_of(name) for name in people.parts]
    is_body = ~(np.isin(kinds, ("tail", "tail_tip")) & ("tail_base" in kinds))
    points, padding = people.points[:, is_body], PADDING * size[:, None]
    low, high = np.fmin.reduce(points, axis=1) - padding, np.fmax.reduce(points, axis=1) + padding
    return np.column_stack([low, high - low])


def points_of(people: People) -> Vectors:
    assert people.points is not None
    return np.asarray(people.points[..., 0] - 1j * people.points[..., 1])


def _extent(points: Vectors) -> Floats:
    return np.asarray(2 * np.fmax.reduce(abs(points - mean(points)[:, None]), axis=1))
