"""What the people of a crowd do: they walk about, stand, and meet in changing pairs.

A place on the ground is x + zj in metres, to the right of the camera and away from it.
"""

from cmath import rect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from math import pi, sin
from typing import NamedTuple

import numpy as np

from dyadflow.core.arrays import Floats
from dyadflow.core.events import Event
from dyadflow.datasets.demo import INTERACTIONS
from dyadflow.datasets.demo.choreography import Pose, perform
from dyadflow.datasets.demo.scenes import PERFORMANCE, RATE

NO_EVENT = "none"
BODY = 1.72  # metres, as are the next four
NEAREST, FURTHEST = 6.0, 12.0
ELBOW_ROOM, STRIDE = 0.8, 1.3
SPREAD = 0.55  # of its distance is as far as a place in view lies to either side
TWO_AT_ONCE, PASSED_BY = 0.45, 0.5  # shares of the meetings
STANDING = np.array(Pose(distance=0))
SWING = np.array(Pose(0, 0, upper_arm=-0.8, forearm=-0.8, thigh=1, shin=0.8))


class Stance(NamedTuple):
    """One person in one frame."""

    place: complex
    facing: int
    pose: Pose
    far_leg: float


@dataclass(eq=False)
class Person:
    number: int
    place: complex
    speed: float
    """In metres a frame."""
    goal: complex
    facing: int = 1
    pose: Floats = field(default_factory=STANDING.copy)
    is_busy: bool = False
    is_performing: bool = False
    free_from: int = 0
    """The frame before which they join no meeting."""
    walked: float = 0
    swing: float = 0

    @property
    def has_arrived(self) -> bool:
        return self.place == self.goal

    def step(self, others: Sequence["Person"]) -> None:
        way = self.goal - self.place
        self.pose = self.pose + 0.3 * (STANDING - self.pose)
        self.swing += 0.4 * (24 * bool(way) - self.swing)
        if abs(way) <= self.speed:
            self.place = self.goal
            return
        heading = ahead = way / abs(way)
        for other in others:
            # Sidestepping never slows anyone to a halt, so all arrive.
            offset = (other.place - self.place) / ahead
            if 0 < offset.real < abs(way) and abs(offset) < ELBOW_ROOM:
                heading += ahead * (-2.5j if offset.imag > 0 else 2.5j) * (1.1 - abs(offset))
        self.place += self.speed * heading / abs(heading)
        self.walked += self.speed
        if abs(ahead.real) > 0.2:
            self.facing = 1 if ahead.real > 0 else -1

    def stance(self) -> Stance:
        angle = self.swing * sin(2 * pi * self.walked / STRIDE)
        return Stance(self.place, self.facing, Pose(*(self.pose + angle * SWING).tolist()), -angle)


class Meeting(NamedTuple):
    label: str
    people: tuple[Person, Person]
    """The actor, then the recipient."""
    facings: tuple[int, int]
    stage: complex
    axis: complex
    poses: Floats
    """(people, frames, fields of a pose)"""

    def place(self, role: int, frame: int) -> complex:
        distance = float(self.poses[role, frame, 0])
        return self.stage - self.axis * self.facings[role] * distance * BODY


class Director:
    """Plays a crowd through. `events` and `idle` are its meetings with and without an event."""

    def __init__(self, people: int, frames: int, rng: np.random.Generator) -> None:
        self.events: list[Event] = []
        self.idle: list[Event] = []
        self.stances: list[list[Stance]] = []
        self._rng, self._frames = rng, frames
        self._stages: list[complex] = []
        self._casts: Counter[tuple[str, bool, bool]] = Counter()
        deck = [*INTERACTIONS, *INTERACTIONS, *[NO_EVENT] * 3]
        self._labels = chain.from_iterable(rng.permutation(deck).tolist() for _ in count())
        self._people = [
            Person(number, self._anywhere(), rng.uniform(1.1, 1.6) / RATE, self._anywhere())
            for number in range(1, people + 1)
        ]
        under_way: list[Iterator[bool]] = []
        for _ in range(frames):
            if rng.random() < 0.2:
                under_way.append(self._gathering())
            under_way = [one for one in under_way if next(one, False)]
            for person in self._people:
                self._move(person)
            self.stances.append([person.stance() for person in self._people])

    def _move(self, person: Person) -> None:
        if person.is_performing:
            person.swing *= 0.6
            return
        if person.has_arrived and not person.is_busy:
            is_in_the_way = not self._is_clear(person.place, 1.6)
            if is_in_the_way or self._rng.random() < 0.04:
                person.goal = self._anywhere()
        person.step(self._people)

    def _gathering(self) -> Iterator[bool]:
        """Lead one meeting, or two that overlap in the picture, and yield after each frame."""
        rng, now = self._rng, len(self.stances)
        free = [one for one in self._people if not one.is_busy and one.free_from <= now]
        is_double = rng.random() < TWO_AT_ONCE and len(free) >= 4
        if len(free) < min(3, len(self._people)):  # or the same two would meet again and again
            return
        first, second = rng.permutation(len(free))[:2]
        middle = (free[first].place + free[second].place) / 2
        stages = [_in_view(middle + complex(*rng.normal(0, 0.7, 2)), 1.7)]
        if is_double:
            depth = stages[0].imag + rng.choice([-1, 1]) * rng.uniform(1.0, 2.0)
            aside = rng.choice([-1, 1]) * rng.uniform(0.5, 1.5)
            across = (stages[0].real + aside) * depth / stages[0].imag
            stages.append(complex(across, depth))
        if not all(one == _in_view(one, 1.7) and self._is_clear(one, 3) for one in stages):
            return
        pairs = [[free[first], free[second]]]
        rest = sorted(
            (one for one in free if one not in pairs[0]), key=lambda p: abs(p.place - stages[-1])
        )
        if is_double:
            pairs, rest = [*pairs, rest[:2]], rest[2:]
        meetings = [self._meeting(*one) for one in zip(pairs, stages, strict=True)]
        passers = rest[:1] if rng.random() < PASSED_BY else []
        self._stages += stages
        yield from self._assemble(meetings, passers)
        playing = [self._play(meeting) for meeting in meetings]
        while playing := [one for one in playing if next(one, False)]:
            yield True
        for passer in passers:
            passer.is_busy = False

    def _assemble(self, meetings: Sequence[Meeting], passers: Sequence[Person]) -> Iterator[bool]:
        """Bring all to their places, and then send any passer-by along the first pair."""
        stage, cast = meetings[0].stage, [one for meeting in meetings for one in meeting.people]
        for meeting in meetings:
            for role, person in enumerate(meeting.people):
                person.goal = meeting.place(role, 0)
        beside = 1j * self._rng.choice([-1, 1]) * self._rng.uniform(0.55, 0.9)
        if (meetings[-1].stage - stage).imag * beside.imag > 0:
            beside = -beside
        for passer in passers:
            side = 1 if passer.place.real > stage.real else -1
            passer.goal = _in_view(stage + 1.9 * side, 0.4) + beside
        for person in (*cast, *passers):
            person.is_busy = True
        while not all(person.has_arrived for person in (*cast, *passers)):
            for meeting in meetings:
                for person, facing in zip(meeting.people, meeting.facings, strict=True):
                    person.facing = facing if person.has_arrived else person.facing
            yield True
        for passer in passers:
            side = 1 if passer.place.real > stage.real else -1
            passer.goal = _in_view(stage - 3 * side, 0.4) + beside

    def _meeting(self, pair: Sequence[Person], stage: complex) -> Meeting:
        rng, label = self._rng, next(self._labels)
        left, right = sorted(pair, key=lambda person: person.place.real)
        # Neither the side nor the number may tell who acts, so the rarer casting is taken.
        is_higher = left.number > right.number
        casts = [(label, True, is_higher), (label, False, not is_higher)]
        cast = min(casts[:: rng.choice([-1, 1])], key=self._casts.__getitem__)
        self._casts[cast] += 1
        frames = int(rng.integers(*PERFORMANCE) * rng.uniform(0.9, 1.3))
        poses = _chat(frames, rng) if label == NO_EVENT else np.array(perform(label, frames, rng))
        axis = rect(1, rng.uniform(-0.3, 0.3))
        if cast[1]:
            return Meeting(label, (left, right), (1, -1), stage, axis, poses)
        return Meeting(label, (right, left), (-1, 1), stage, axis, poses)

    def _play(self, meeting: Meeting) -> Iterator[bool]:
        rng, frames = self._rng, meeting.poses.shape[1]
        for person, facing in zip(meeting.people, meeting.facings, strict=True):
            person.facing = facing
        yield from [True] * int(rng.integers(3, 13))
        if (start := len(self.stances)) + frames <= self._frames:
            a, b = (str(person.number) for person in meeting.people)
            event = Event.of_pair(a, b, meeting.label, range(start, start + frames), RATE)
            (self.idle if meeting.label == NO_EVENT else self.events).append(event)
            for frame in range(frames):
                for role, person in enumerate(meeting.people):
                    person.place = person.goal = meeting.place(role, frame)
                    person.pose = np.array([0, *meeting.poses[role, frame, 1:]])
                    person.is_performing = True
                yield True
        for person in meeting.people:
            person.is_performing = False
        yield from [True] * int(rng.integers(2, 10))
        self._stages.remove(meeting.stage)
        for person in meeting.people:
            person.is_busy, person.goal = False, self._anywhere()
            person.free_from = len(self.stances) + int(rng.integers(RATE // 2, 2 * RATE))

    def _anywhere(self) -> complex:
        depth = self._rng.uniform(NEAREST, FURTHEST)
        return _in_view(complex(self._rng.uniform(-1, 1) * SPREAD * depth, depth), 0.5)

    def _is_clear(self, place: complex, across: float) -> bool:
        offsets = (place - stage for stage in self._stages)
        return all(abs(one.real) > across or abs(one.imag) > 1 for one in offsets)


def _in_view(place: complex, margin: float) -> complex:
    depth = min(max(place.imag, NEAREST + 0.4), FURTHEST)
    reach = SPREAD * depth - margin
    return complex(min(max(place.real, -reach), reach), depth)


def _chat(frames: int, rng: np.random.Generator) -> Floats:
    """Return the poses of two who step as near as those who touch, gesture, and step back."""
    times = np.linspace(0, 1, frames)
    nearness = np.minimum(1.6 * np.sin(pi * times), 1)
    poses = np.tile(np.array(Pose(), float), (2, frames, 1))
    for own in poses:
        gesture = nearness * rng.uniform(0, 60) * np.sin(rng.uniform(3, 9) * times) ** 2
        own += np.outer(nearness, Pose(-rng.uniform(0.12, 0.32), rng.uniform(-3, 5), 0, 0, 8))
        own += np.outer(gesture, Pose(0, 0, 0.15, 1, 0))
    return poses
