"""What one frame of two people cannot show: how they move, where that leads, and who is around.

Each feature is measured along or across the line between the two, or between their own vectors, so
none depends on the viewpoint. Only those of the roles depend on who is named first.
"""

import numpy as np

from dyadflow.core.arrays import Floats, Ints
from dyadflow.core.people import People, Vectors
from dyadflow.method.pairs.descriptor import ONE_SPOT
from dyadflow.method.pairs.measures import (
    Named,
    change_a_second,
    either,
    mean_between,
    squashed,
    within_seconds,
)
from dyadflow.method.pairs.neighbours import AROUND, STANDING, surroundings

# In seconds, either side of the frame.
VELOCITY_SPANS = (0.33, 1.0)
COURSE_SPANS = (1.5, 8.0)
FORMATION_SPAN = 3.0
FURTHEST_SPAN = max(*COURSE_SPANS, FORMATION_SPAN) + max(VELOCITY_SPANS)

SLOW, NEAR = 0.3, 0.5  # metres a second and metres, above which features grow as logarithms


class Context:
    """Does once what concerns each person, so that any of their pairs is then quick to describe."""

    def __init__(self, people: People, gaze: Vectors, fps: float) -> None:
        self.place, self.gaze, self.courses = people.place, gaze, {}
        self.velocities = {x: change_a_second(people, self.place, x, fps) for x in VELOCITY_SPANS}
        velocity = self.velocities[VELOCITY_SPANS[-1]]
        for span in COURSE_SPANS:
            first, last = within_seconds(people, span, fps)
            usual = (mean_between(x, first, last) for x in (self.gaze, abs(velocity)))
            self.courses[span] = (self.place[first], self.place[last], *usual)
        self.around, standing = surroundings(people, velocity, gaze)
        self.standing = mean_between(standing, *within_seconds(people, FORMATION_SPAN, fps))

    def of_pairs(self, a: Ints, b: Ints) -> dict[str, Floats]:
        """Return each feature, by name, of the pairs that rows `a` and `b` make."""
        offset = self.place[b] - self.place[a]
        distance = abs(offset)
        # Multiplying by this turns the line from a to b into the real axis.
        level = np.asarray(offset.conj() / np.where(distance < ONE_SPOT, np.inf, distance), complex)

        features = {"distance": np.log(distance + 0.2)}
        features |= _facing(self.gaze[a], self.gaze[b], level, distance)
        for span, velocity in self.velocities.items():
            gazes = self.gaze[a], self.gaze[b]
            moving = _moving(velocity[a], velocity[b], *gazes, level, distance)
            features |= {f"{name} in {span} s": values for name, values in moving}
        for span, course in self.courses.items():
            heading = _course(
                [one[a] for one in course], [one[b] for one in course], level, distance
            )
            features |= {f"{name} in {span} s": values for name, values in heading}
        for name, of_a, of_b in zip(AROUND, self.around[a].T, self.around[b].T, strict=True):
            features |= either(f"neighbours: {name}", of_a, of_b)
        formation = (self.standing[a] + self.standing[b]).T
        return features | {f"standing: {n}": v for n, v in zip(STANDING, formation, strict=True)}


def _facing(a: Vectors, b: Vectors, level: Vectors, distance: Floats) -> Named:
    yield "same facing", (a * b.conj()).real
    a, b = a * level, -b * level
    yield from either("facing the other", a.real, b.real)
    yield from either("facing across", abs(a.imag), abs(b.imag))
    yield "facing opposite sides", a.imag * b.imag
    yield from either("other ahead by", *(squashed(x.real * distance, NEAR) for x in (a, b)))
    yield from either("other aside by", *(squashed(abs(x.imag) * distance, NEAR) for x in (a, b)))


def _moving(
    a: Vectors, b: Vectors, gaze_a: Vectors, gaze_b: Vectors, level: Vectors, distance: Floats
) -> Named:
    speeds, relative = (abs(a), abs(b)), abs(a - b)
    forwards = (a * gaze_a.conj()).real, (b * gaze_b.conj()).real
    yield "same course", (a * b.conj()).real / (speeds[0] * speeds[1] + 0.05)
    a, b = a * level, -b * level
    closing, passing = (a + b).real, abs((a + b).imag)
    for name, (of_a, of_b) in {
        "speed": speeds,
        "forward speed": forwards,
        "speed towards the other": (a.real, b.real),
        "speed across": (abs(a.imag), abs(b.imag)),
    }.items():
        yield from either(name, squashed(of_a, SLOW), squashed(of_b, SLOW))
    for name, speed in {"closing": closing, "passing": passing, "relative": relative}.items():
        yield f"{name} speed", squashed(speed, SLOW)
    yield "head-on", closing / (relative + 0.1)
    yield "will miss by", squashed(distance * passing / (relative + 0.1), NEAR)
    yield "closest after", squashed(distance * closing / (relative**2 + 0.05), 1)


def _course(a: list[Vectors], b: list[Vectors], level: Vectors, distance: Floats) -> Named:
    before, after = b[0] - a[0], b[1] - a[1]
    for name, offset in {"before": before, "after": after}.items():
        yield f"further apart {name}", squashed(abs(offset) - distance, SLOW)
        yield f"same side {name}", (offset * level).real / (abs(offset) + 0.1)
    yield "sides kept", (before * after.conj()).real / (abs(before) * abs(after) + 0.01)
    yield "relative travel", squashed(abs(after - before), NEAR)
    yield "usually same facing", (a[2] * b[2].conj()).real
    yield "usually facing each other", ((a[2] - b[2]) * level).real
    yield "usually facing across", abs((a[2] * level).imag) + abs((b[2] * level).imag)
    yield from either("usual speed", squashed(a[3].real, SLOW), squashed(b[3].real, SLOW))
