"""From boxes in the image to people on the ground.

A box is x and y of its top left corner, its width and its height, in pixels. A facing is in
degrees, as the camera sees it: 0 to the right, 90 away, 180 to the left, 270 towards the camera.
"""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from dyadflow.config.parameters import GroundParameters
from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.people import Detections, People
from dyadflow.errors import DyadflowError

OVERSHOOT, MOST_BEYOND = 0.25, 0.05  # a tracker may follow people some way past the edge
FURTHEST_APART, FASTEST = 10, 10  # metres from the nearest other, and metres a second
LEAST_SLOPE = 0.7
PRIOR_SPREAD = 0.04  # of a box's height: where depths differ by less, the slope stays near 1


def on_the_ground(parts: Iterable[Detections], parameters: GroundParameters) -> Iterator[People]:
    """Place one sequence's people. `parts` hold whole frames, and may be gone through twice."""
    slope = cache(lambda: foot_slope((rows.values[:, :4], rows.frame) for rows in parts))
    for rows in parts:
        position, facing = rows.values[:, :2], rows.values[:, -1]
        if rows.form == "poses":
            facing = rows.values[:, 2:]
        elif rows.form == "boxes" and parameters.homography is not None:
            matrix = np.array(parameters.homography)
            position, facing = by_homography(rows.values[:, :4], facing, matrix)
        elif rows.form == "boxes":
            width = parameters.image_width
            assert width  # one is assumed if none is known
            boxes = rows.values[:, :4]
            middles = boxes[:, 0] + boxes[:, 2] / 2
            if np.mean(middles > (1 + OVERSHOOT) * width) > MOST_BEYOND:
                raise DyadflowError(
                    f"Boxes of sequence {rows.sequence} reach x={middles.max():.0f}, but the "
                    f"images are taken to be {width:g} pixels wide. Give their true width as "
                    "pair_features.image_width, or to predict as --image-width."
                )
            boxes = levelled(boxes, rows.frame, slope()) if parameters.level_feet else boxes
            focal_length = parameters.focal_length or width
            position = by_height(boxes, parameters.person_height, focal_length, width)
        box = rows.values[:, :4] if rows.form == "boxes" else None
        yield checked(People(rows.person, rows.frame, position, facing, box), rows)


def checked(people: People, source: Detections) -> People:
    if len(lost := np.flatnonzero(~np.isfinite(people.position).all(axis=1))):
        raise DyadflowError(
            f"Person {source.names[people.person[lost[0]]]} in frame {people.frame[lost[0]]} of "
            f"sequence {source.sequence} stands on the horizon, so has no place on the ground."
        )
    return people


def check_metres(samples: Iterable[People], fps: float) -> None:
    """Refuse positions in a smaller unit, in which people are both far apart and very fast."""
    distances: list[Floats] = [np.empty(0)]
    speeds: list[Floats] = [np.empty(0)]
    for people in samples:
        goes_on = np.diff(people.person) == 0
        speeds.append(abs(np.diff(people.place))[goes_on] / np.diff(people.frame)[goes_on] * fps)
        order, starts = people.by_frame
        for rows in np.split(order, starts[1:-1])[:: 1 + len(starts) // 20]:
            if len(place := people.place[rows]) > 1:
                distances.append(np.partition(abs(place - place[:, None]), 1)[:, 1])
    distance, speed = np.concatenate(distances), np.concatenate(speeds)
    if not (len(distance) and len(speed)):
        return
    if (apart := np.median(distance)) > FURTHEST_APART and np.quantile(speed, 0.75) > FASTEST:
        raise DyadflowError(
            f"The positions do not seem to be metres: people are typically {apart:.0f} from their "
            "nearest neighbour, and move faster than anyone runs. Convert them to metres or, for "
            "pixels, give boxes with a width and a height, or keypoints."
        )


def by_height(boxes: Floats, person_height: float, focal_length: float, width: float) -> Floats:
    """Place people of one height before a camera at the origin, which looks along +y.

    Facings are then headings as they are.
    """
    across = boxes[:, 0] + boxes[:, 2] / 2 - width / 2
    rays = np.column_stack([across, np.full(len(boxes), focal_length)])
    return np.asarray(rays * (person_height / boxes[:, 3:]))


def by_homography(boxes: Floats, facing: Floats, homography: Floats) -> tuple[Floats, Floats]:
    """Return the positions and headings, from the middle of each box's lower edge."""
    left, top, width, height = boxes.T

    def on_ground(right: float, up: float) -> Floats:
        pixels = [left + width / 2 + right, top + height - up, np.ones(len(boxes))]
        x, y, scale = homography @ pixels
        return np.asarray((x + 1j * y) / scale)

    with np.errstate(divide="ignore", invalid="ignore"):  # on the horizon, which callers refuse
        feet = on_ground(0, 0)
        right, up = np.sign(on_ground(0.01, 0) - feet), on_ground(0, 0.01) - feet
        away = 1j * right * np.sign((up / right).imag)
    gaze = np.cos(np.radians(facing)) * right + np.sin(np.radians(facing)) * away
    return np.column_stack([feet.real, feet.imag]), np.angle(gaze, deg=True)


def foot_slope(parts: Iterable[tuple[Floats, Ints]]) -> float:
    """Return how many pixels lower the feet are for each pixel that a box is taller.

    On flat ground that is the camera's height over a person's. It is fitted within frames, so the
    camera may tilt. Each part holds the boxes and frame numbers of some whole frames.
    """
    along, spread = 0.0, 0.0
    for boxes, frames in parts:
        feet, heights = (_from_frame_mean(x, frames) for x in (boxes[:, 1::2].sum(1), boxes[:, 3]))
        prior = np.square(PRIOR_SPREAD * boxes[:, 3]).sum()
        along, spread = along + feet @ heights + prior, spread + heights @ heights + prior
    return max(along / spread, LEAST_SLOPE)


def levelled(boxes: Floats, frames: Ints, slope: float) -> Floats:
    """Give each box the height that an average person of its frame would have on those feet.

    Otherwise a short person seems to stand metres behind a tall one at their side.
    """
    feet, heights = boxes[:, 1::2].sum(axis=1), boxes[:, 3]
    usual = heights - _from_frame_mean(heights, frames) + _from_frame_mean(feet, frames) / slope
    return np.column_stack([boxes[:, :3], usual.clip(heights / 2, heights * 2)])


def _from_frame_mean(values: Floats, frames: Ints) -> Floats:
    _, frame, counts = np.unique(frames, return_inverse=True, return_counts=True)
    return np.asarray(values - (np.bincount(frame, values) / counts)[frame])
