"""How the camera sees a source's people, and the placing of each sequence under that view."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from dyadflow.config.parameters import GroundParameters
from dyadflow.core.arrays import Floats
from dyadflow.core.people import Detections, People, Vectors
from dyadflow.method.pairs import bodies, ground
from dyadflow.method.pairs.anatomy import is_person
from dyadflow.method.pairs.figures import Figure
from dyadflow.method.pairs.overhead import size_of_boxes
from dyadflow.method.pairs.samples import as_xy, unplaced, with_margins
from dyadflow.method.pairs.steadying import median

View = Literal["eye-level", "overhead", "ground"]

UPRIGHT = 1.4  # a box's height over its width
USUAL_WIDTHS = (320, 384, 480, 640, 720, 960, 1280, 1920, 2560, 3840)
SLACK = 1.05  # boxes reach a little beyond the image


@dataclass
class Assumed:
    """What had to be made out of one sequence's tracks."""

    size: float = np.nan
    is_size_guessed: bool = False
    does_size_change: bool = False
    image_width: float | None = None
    facing_parts: tuple[str, ...] = ()


def view_of(samples: Iterable[Detections], parameters: GroundParameters) -> View:
    """Decide for all sequences at once, from a sample of each."""
    upright = []
    for rows in samples:
        if rows.form in ("headings", "poses"):
            return "ground"
        if parameters.view != "auto":
            return parameters.view
        if parameters.image_width or parameters.focal_length:
            return "eye-level"
        if rows.form == "boxes":
            if parameters.homography or np.isfinite(rows.values[:, 4]).any():
                return "eye-level"
            upright.append(1.0 * (rows.values[:, 3] > UPRIGHT * rows.values[:, 2]))
        elif is_person(rows.parts):
            upright.append(Figure(rows.parts).uprightness(bodies.points_of(unplaced(rows))))
    shares = np.array([median(one) for one in upright], float)
    return "eye-level" if median(shares) >= 0.5 else "overhead"


def placed(
    parts: Iterable[Detections], sample: Detections, view: View, parameters: GroundParameters
) -> tuple[Iterator[People], Assumed]:
    """Place one sequence's people. `parts` hold whole frames, and may be gone through twice.

    What is assumed is known once the people have all been yielded.
    """
    assumed = Assumed()
    width = sample.stated.image_width or parameters.image_width
    if view == "eye-level" and not parameters.homography and not width:
        width = assumed.image_width = _width_by_extent(sample)
    parameters = parameters.model_copy(update={"image_width": width})
    if sample.form == "keypoints":
        return _keypoints(parts, sample, view, parameters, assumed), assumed
    if view == "overhead":
        return _boxes_from_above(parts, sample, parameters, assumed), assumed
    if view == "eye-level":
        assumed.size = float(np.median(sample.values[:, 3]))
    return ground.on_the_ground(parts, parameters), assumed


def _width_by_extent(sample: Detections) -> float:
    """Return the least usual width of an image that holds nearly all of the tracks."""
    if sample.form == "boxes":
        right, bottom = (sample.values[:, :2] + sample.values[:, 2:4] * [0.5, 1]).T
    else:
        right, bottom = sample.values[:, 0::3], sample.values[:, 1::3]
    least = float(max(np.nanquantile(right, 0.99), np.nanquantile(bottom, 0.9) * 4 / 3))
    return next((width for width in USUAL_WIDTHS if width * SLACK >= least), round(least))


def _boxes_from_above(
    parts: Iterable[Detections], sample: Detections, parameters: GroundParameters, assumed: Assumed
) -> Iterator[People]:
    def in_the_image(rows: Detections) -> People:
        middle = (rows.values[:, :2] + rows.values[:, 2:4] / 2) * [1, -1]
        return People(rows.person, rows.frame, middle, rows.values[:, 4], rows.values[:, :4])

    order = np.lexsort((sample.frame, sample.person))
    size = size_of_boxes(in_the_image(sample)[order], np.hypot(*sample.values[order, 2:4].T))
    assumed.size, assumed.does_size_change = size.usual, bool(size.slope)
    for rows in parts:
        people = in_the_image(rows)
        if parameters.homography:
            gaze = np.exp(1j * np.radians(people.facing))
            position, facing = _mapped(people.place, gaze, parameters, "overhead")
        else:
            position = as_xy(size.on_the_ground(people.place) * parameters.person_height)
            facing = people.facing
        yield ground.checked(replace(people, position=position, facing=facing), sample)


def _keypoints(
    parts: Iterable[Detections],
    sample: Detections,
    view: View,
    parameters: GroundParameters,
    assumed: Assumed,
) -> Iterator[People]:
    seen = unplaced(sample)
    measure = (
        bodies.FromAbove(seen) if view == "overhead" else bodies.AtEyeLevel(seen, len(sample.names))
    )
    assumed.size, assumed.is_size_guessed = measure.size, measure.is_guessed
    assumed.facing_parts = tuple(measure.facing_parts)
    for people, frames in with_margins(parts, bodies.MARGIN):
        place, gaze, size = measure(people)
        if parameters.homography:
            position, facing = _mapped(place, gaze, parameters, view)
        elif isinstance(measure, bodies.FromAbove):
            position, facing = (
                as_xy(place / size * parameters.person_height),
                np.angle(gaze, deg=True),
            )
        else:
            level = size * (measure.statures[people.person] if parameters.level_feet else 1)
            position, facing = _by_size(place, gaze, level, parameters)
        box = bodies.box_around(people, size)
        people = replace(people, position=position, facing=facing, box=box, size=size)
        is_own = (people.frame >= frames.start) & (people.frame < frames.stop)
        people = people[is_own & np.isfinite(place) & np.isfinite(box[:, 0])]
        yield ground.checked(people[np.argsort(people.frame, kind="stable")], sample)


def _by_size(
    feet: Vectors, gaze: Vectors, size: Floats, parameters: GroundParameters
) -> tuple[Floats, Floats]:
    width = parameters.image_width or 0
    boxes = np.column_stack([feet.real, 0 * size, 0 * size, size])
    position = ground.by_height(
        boxes, parameters.person_height, parameters.focal_length or width, width
    )
    # "Away" is along the line of sight, which is not +y at the sides of the image.
    return position, np.angle(gaze * (position[:, 1] - 1j * position[:, 0]), deg=True)


def _mapped(
    place: Vectors, gaze: Vectors, parameters: GroundParameters, view: View
) -> tuple[Floats, Floats]:
    """Return the positions and headings under the homography."""

    def on_ground(place: Vectors) -> Vectors:
        x, y, scale = np.array(parameters.homography) @ [
            place.real,
            -place.imag,
            np.ones(len(place)),
        ]
        return np.asarray((x + 1j * y) / scale)

    with np.errstate(divide="ignore", invalid="ignore"):  # on the horizon, which callers refuse
        here = on_ground(place)
        right, up = on_ground(place + 0.01) - here, on_ground(place + 0.01j) - here
        if view == "eye-level":  # up the image is along the line of sight
            up = np.sign(up)
            right = -1j * up * np.sign((up / right).imag)
        return as_xy(here), np.angle(gaze.real * right + gaze.imag * up, deg=True)
