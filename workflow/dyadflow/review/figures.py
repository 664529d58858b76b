"""A recording's people as the page draws them, read for one stretch of time at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from typing import Any, NamedTuple

import h5py
import numpy as np

from dyadflow.core.arrays import Floats
from dyadflow.core.events import Event
from dyadflow.core.people import People
from dyadflow.core.roles import people_of
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.people import PEOPLE, read_people
from dyadflow.review.people import Followed
from dyadflow.viz.bodies import Body, bones_of, still_of

STRETCH = 4  # seconds
HOLD = 1.0  # seconds for which a person stays on show, in tracks that skip frames
PIXELS_A_METRE = 50  # of the plan, for tracks on the ground
BODY, BORDER = 0.5, 1.0  # metres
STRAY = 0.001  # share of the rows that may lie outside the picture, so that a glitch is no zoom


class Plane(NamedTuple):
    """What the tracks are drawn on: the picture, or else a plan of the ground."""

    width: int
    height: int
    corner: tuple[float, float] | None = None
    """Of a plan: the metres at its top left."""


class Figures:
    def __init__(self, followed: Followed) -> None:
        self._followed, self._clock = followed, followed.clock
        self._names = list(followed.tracked.people)
        self.seconds, self.fps = self._clock.span(followed.tracked.frames)[1], self._clock.fps
        with self._opened() as node:
            self.plane = _plane(node, followed.tracked.stated.image_width)
            self._bones = bones_of(hdf5.text(node["parts"]) if "parts" in node else [])

    def about(self) -> dict[str, Any]:
        return {
            "fps": self._clock.fps,
            "stretch": STRETCH,
            "size": self.plane[:2],
            "metre": PIXELS_A_METRE if self.plane.corner else None,
            "bones": self._bones,
        }

    def stretch(self, number: int) -> list[dict[str, Any]]:
        """Return each person's rows. Frames count from the start of the recording."""
        people, figures = self._between(number * STRETCH - HOLD, (number + 1) * STRETCH + HOLD), []
        for person in np.unique(people.person).tolist():
            own = people[people.person == person]
            step = np.median(np.diff(own.frame)) if len(own) > 1 else 1
            figures.append(
                {
                    "name": self._names[person],
                    "frames": (own.frame - self._clock.first_frame).tolist(),
                    "hold": min(ceil(step), ceil(HOLD * self._clock.fps)),
                    "boxes": _listed(self._boxes(own)),
                    "points": None if own.points is None else _listed(own.points),
                    "gazes": _listed(_gazes(own)) if self.plane.corner else None,
                }
            )
        return figures

    def still(self, event: Event) -> bytes:
        """Return a small JPEG of everyone in the middle of the event."""
        middle = (event.start + event.end) / 2
        people, bodies = self._between(middle - HOLD, middle + HOLD), []
        boxes, away = self._boxes(people), abs(self._clock.seconds(people.frame * 1.0) - middle)
        for person in np.unique(people.person).tolist():
            row, name = (
                np.where(people.person == person, away, np.inf).argmin(),
                self._names[person],
            )
            role = (
                "actor" if name == event.actor else "recipient" if name in people_of(event) else ""
            )
            points = None if people.points is None else people.points[row]
            bodies.append(Body(boxes[row], points, role))
        return still_of(bodies, self._bones)

    @contextmanager
    def _opened(self) -> Iterator[h5py.Group]:
        with hdf5.opened(self._followed.placed, PEOPLE) as file:
            yield hdf5.named_nodes(file)[self._followed.tracked.name]

    def _between(self, start: float, end: float) -> People:
        with self._opened() as node:
            people = read_people(node, self._clock.frames(start, end))
        return people[np.flatnonzero(np.isfinite(self._boxes(people)).all(axis=1))]

    def _boxes(self, people: People) -> Floats:
        if people.box is not None:
            return people.box
        corners = (people.position - np.array(self.plane.corner)) * (1, -1) - BODY / 2
        return np.asarray(PIXELS_A_METRE * np.hstack([corners, np.full_like(corners, BODY)]))


def _plane(node: h5py.Group, width: float | None) -> Plane:
    rows = node["box" if "box" in node else "position"]
    parts = (rows[part] for part in rows.iter_chunks())
    places = (one[:, :2] + one[:, 2:] if "box" in node else one for one in parts)
    ends = np.vstack([np.nanquantile(one, [STRAY, 1 - STRAY], axis=0) for one in places])
    low, high = np.nanmin(ends, axis=0), np.nanmax(ends, axis=0)
    if "box" in node:
        return Plane(max(ceil(width or high[0]), 1), max(ceil(high[1]), 1))
    low, high = np.floor(low - BORDER), np.ceil(high + BORDER)
    across, down = (PIXELS_A_METRE * (high - low)).astype(int).tolist()
    return Plane(across, down, (float(low[0]), float(high[1])))


def _gazes(people: People) -> Floats:
    return np.column_stack([people.gaze.real, -people.gaze.imag])


def _listed(values: Floats) -> Any:
    """JSON has no NaN."""
    return np.where(np.isfinite(values), values.round(1).astype(object), None).tolist()  # type: ignore[call-overload]
