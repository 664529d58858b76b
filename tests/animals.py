"""Two simulated mice from above, as a pose model's keypoints, and the bouts that they have.

A place is x + yj in pixels. Near misses, huddles and the approach to a bout have no label.
"""

from cmath import phase, rect
from math import sin
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dyadflow.core.events import Event
from dyadflow.core.recordings import Recording
from dyadflow.io.annotations.recordings import write_recordings

FPS, WIDTH, HEIGHT, BODY = 30, 640, 480, 80
SCORER = "DLC_resnet50_simJan1shuffle1_1000"
MICE = ("mouse1", "mouse2")
# In body lengths: the head's from the neck, and the trunk's from the centre.
HEAD = {"nose": 0.28, "left_ear": 0.06 - 0.1j, "right_ear": 0.06 + 0.1j, "neck": 0}
TRUNK = {"centre": 0, "left_hip": -0.26 - 0.14j, "right_hip": -0.26 + 0.14j, "tail_base": -0.48}
PARTS = (*HEAD, *TRUNK)
NECK = 0.24
# Each label's share of the bouts, and its median seconds.
BOUTS = {
    "sniff_nose": (0.27, 0.8),
    "sniff_rear": (0.24, 1.3),
    "follow": (0.18, 1.8),
    "attack": (0.18, 1.4),
    "mount": (0.13, 2.4),
}
SHORTEST, LONGEST = 0.3, 8  # seconds


class Mice(NamedTuple):
    points: np.ndarray
    """(frames, mice, parts, 3): x, y and likelihood. A mouse that was lost has NaN."""
    events: tuple[Event, ...]


def simulate_mice(seed=0, seconds=300):
    rng = np.random.default_rng(seed)
    cage, frames, states = _Cage(rng), round(seconds * FPS), []
    for _ in zip(range(frames), cage.life(), strict=False):
        cage.settle()
        states.append([(one.place, one.heading, one.glance, one.length) for one in cage.mice])
    # A bout that the end cuts short is still one.
    bouts = [(*names, range(start, min(end, frames))) for *names, start, end in cage.bouts]
    events = tuple(Event.of_pair(*bout, FPS) for bout in bouts if bout[-1])
    return Mice(_as_tracked(_keypoints(np.array(states)), rng), events)


def write_deeplabcut(path, points):
    """Write the CSV of a multi-animal project."""
    columns = [(SCORER, m, p, c) for m in MICE for p in PARTS for c in ("x", "y", "likelihood")]
    levels = zip(("scorer", "individuals", "bodyparts", "coords"), *columns, strict=True)
    rows = (
        ",".join([str(frame), *(f"{cell:.3f}" for cell in row)]).replace("nan", "")
        for frame, row in enumerate(points.reshape(len(points), -1).tolist())
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([*map(",".join, levels), *rows, ""]))
    return path


def write_mice(folder, seeds=range(6), seconds=300):
    """Write `tracks/` and `events.csv`, which names videos that are not there. Return the truth."""
    recordings = []
    for seed in seeds:
        points, events = simulate_mice(seed, seconds)
        write_deeplabcut(Path(folder, "tracks", f"mice{seed}{SCORER}_el.csv"), points)
        recordings.append(Recording(Path(folder, f"mice{seed}.mp4"), events=events))
    write_recordings(Path(folder, "events.csv"), recordings)
    return recordings


class _Mouse:
    def __init__(self, name, rng):
        self.name, self._rng = name, rng
        self.size = self.length = BODY * rng.uniform(0.9, 1.1)
        self.place, self.goal = _anywhere(rng), _anywhere(rng)
        self.heading = self.glance = self.speed = 0.0

    def at(self, share):
        """Return a place in body lengths from its centre. The nose is at about 0.5."""
        return self.place + share * rect(self.length, self.heading)

    def seek(self, target, pace, gap=0.0, turn=0.16):
        """Turn to the target, and bring the nose within `gap` of it. Return how far off that is."""
        error = phase((target - self.place) * rect(1, -self.heading))
        self.heading += min(max(0.4 * error, -turn), turn)
        self.glance += 0.15 * min(max(error, -1), 1)
        off = abs(target - self.place) - (0.52 + gap) * self.length
        self.move(min(max(0.3 * off, -1.5), pace) * (1 if abs(error) < 1 else 0.3))
        return abs(off) / self.length + 0.5 * abs(error)

    def wander(self, pace):
        if abs(self.goal - self.place) < 1.2 * BODY:
            self.goal = _anywhere(self._rng)
        self.seek(self.goal, pace, turn=0.02 + 0.015 * pace)

    def move(self, speed):
        self.speed += 0.3 * (speed - self.speed)
        self.place += rect(self.speed, self.heading)


class _Cage:
    """Its generators yield once for each frame."""

    def __init__(self, rng):
        self._rng, self._frame, self._room = rng, 0, 0.33
        self.mice, self.bouts = [_Mouse(name, rng) for name in MICE], []

    def life(self):
        rng = self._rng
        while True:
            yield from self._apart()
            actor, other = self.mice[:: rng.choice([-1, 1])]
            if (luck := rng.random()) < 0.1:
                yield from self._huddle(actor, other)
            elif luck < 0.4:
                yield from self._near_miss(actor, other)
            else:
                for _ in range(rng.geometric(0.55)):  # one bout often leads to another
                    label = str(rng.choice(list(BOUTS), p=[one[0] for one in BOUTS.values()]))
                    yield from self._bout(label, actor, other)
                    if rng.random() < 0.25:
                        actor, other = other, actor

    def settle(self):
        """End a frame: heads and bodies fidget, and bodies keep out of each other and the walls."""
        self._frame += 1
        way = self.mice[0].place - self.mice[1].place
        push = rect(max(self._room * BODY - abs(way), 0) / 3, phase(way))
        noise = self._rng.normal(size=(2, 3)).tolist()
        for mouse, sign, (glance, turn, stretch) in zip(self.mice, (1, -1), noise, strict=True):
            mouse.glance = 0.85 * mouse.glance + 0.1 * glance
            mouse.heading += 0.015 * turn
            usual = mouse.size * (0.92 + 0.025 * min(abs(mouse.speed), 6))
            mouse.length += 0.1 * (usual - mouse.length) + 0.8 * stretch
            x, y = (mouse.place + sign * push).real, (mouse.place + sign * push).imag
            mouse.place = complex(min(max(x, 45), WIDTH - 45), min(max(y, 45), HEIGHT - 45))

    def _frames(self, median):
        seconds = np.clip(self._rng.lognormal(np.log(median), 0.75), SHORTEST, LONGEST)
        return round(seconds * FPS)

    def _pace(self):
        return self._rng.choice([0, 0, 1, 3, 5]) * self._rng.uniform(0.6, 1.3)

    def _apart(self):
        for _ in range(self._rng.integers(1, 4)):
            paces = self._pace(), self._pace()
            for _ in range(self._frames(1.2)):
                for mouse, pace in zip(self.mice, paces, strict=True):
                    mouse.wander(pace) if pace else mouse.move(0)
                yield

    def _approach(self, actor, other, aim, gap):
        """Return whether the actor got there. It comes round to the end that it aims at."""
        pace, drift = self._rng.uniform(3.5, 7), self._rng.uniform(0, 0.8)
        for _ in range(5 * FPS):
            beyond = ((actor.place - other.place) / (other.at(aim) - other.place)).real > 0.8
            off = actor.seek(other.at(aim if beyond else 3 * aim + 0.2j), pace, gap * beyond)
            other.move(drift)
            yield
            if beyond and off < 0.3:
                return True
        return False

    def _huddle(self, actor, other):
        side = self._rng.uniform(-0.3, 0.5) + 0.25j * self._rng.choice([-1, 1])
        for _ in range(3 * FPS + self._frames(4)):
            actor.seek(other.at(side), 4, gap=-0.15, turn=0.08)
            other.move(0)
            yield

    def _near_miss(self, actor, other):
        """Stop just short of a sniff, or walk the same way for a while."""
        aim, gap = self._rng.choice([-0.48, 0.5]), self._rng.uniform(0.15, 0.5)
        if (yield from self._approach(actor, other, aim, gap)):
            pace = self._rng.uniform(1.5, 4) * (aim < 0 and self._rng.random() < 0.5)
            aside = 1j * self._rng.choice([-1, 1]) * self._rng.uniform(0.1, 0.5)
            for _ in range(self._frames(1.0)):
                actor.seek(other.at(aim + aside), 0.8 * pace + 1, gap + pace / 10)
                other.wander(pace) if pace else other.move(0)
                yield

    def _bout(self, label, actor, other):
        aim = {"sniff_nose": 0.5, "attack": -0.35}.get(label, -0.48)
        gap = self._rng.uniform(0.1, 0.6) if label == "follow" else self._rng.uniform(-0.03, 0.14)
        if not (yield from self._approach(actor, other, aim, gap)):
            return
        frames, vigour = self._frames(BOUTS[label][1]), self._rng.uniform(0.4, 1.3)
        self.bouts.append((actor.name, other.name, label, self._frame, self._frame + frames))
        room, self._room = self._room, 0.2 if label in ("attack", "mount") else self._room
        for beat in range(frames):
            if label == "follow":
                other.wander(5 * vigour)
                actor.seek(other.at(aim), 8, gap - 0.15)
            elif label == "attack":
                self._tussle(actor, other, beat, vigour)
            elif label == "mount":
                actor.seek(other.at(0.1), 2.5, 0.05 * vigour * sin(1.2 * beat) - 0.05, turn=0.08)
                other.move(0.5 * vigour)
            else:
                actor.seek(other.at(aim), 3, gap)
                actor.glance += 0.1 * vigour * sin(1.5 * beat)
                other.move(1.2 * (vigour - 0.4) * (label == "sniff_rear"))
            yield
        self._room = room
        for _ in range(self._rng.integers(3, 20)):  # they linger, so an end is no sudden parting
            actor.wander(1)
            other.move(0.5)
            yield

    def _tussle(self, actor, other, beat, vigour):
        jerks = (vigour * self._rng.normal(size=(2, 3))).tolist()
        actor.seek(other.at(-0.1), 10, 0.15 * sin(0.5 * beat) - 0.15, turn=0.35)
        other.wander(5 * vigour)
        for mouse, (x, y, turn) in zip((actor, other), jerks, strict=True):
            mouse.place += 2.5 * complex(x, y)
            mouse.heading += 0.15 * turn


def _anywhere(rng):
    return complex(rng.uniform(50, WIDTH - 50), rng.uniform(50, HEIGHT - 50))


def _keypoints(states):
    place, heading, glance, length = np.moveaxis(states, -1, 0)[..., None]
    head = NECK + np.exp(1j * glance) * list(HEAD.values())
    trunk = np.exp(-0.3j * glance) * list(TRUNK.values())
    return place + length * np.exp(1j * heading) * np.concatenate([head, trunk], axis=-1)


def _as_tracked(true, rng):
    """Add a pose model's faults, which are most frequent where the two touch."""

    def spells(chances, frames):
        begun = np.cumsum(rng.random(chances.shape) < chances, axis=0)
        return begun > np.concatenate([np.zeros_like(begun[:frames]), begun])[: len(begun)]

    def noise(pixels):
        return pixels * (rng.normal(size=true.shape) + 1j * rng.normal(size=true.shape))

    touches = abs(true[..., None] - true[:, ::-1, None]).min(axis=-1) < 0.2 * BODY
    is_unsure = spells(np.where(touches, 0.03, 0.004), 5)
    is_swapped = spells(0.004 * touches.any(axis=1, keepdims=True), 4)
    seen = true + noise(1.5 + 1.5 * touches + 25 * is_unsure)
    seen = np.where(is_swapped, seen[:, ::-1], seen)
    sure = 1 - rng.exponential(0.02 + 0.04 * touches).clip(0, 0.35)
    likelihood = np.where(is_unsure, rng.uniform(0.01, 0.3, true.shape), sure)
    points = np.stack([seen.real, seen.imag, likelihood], axis=-1)
    points[spells(0.0003 + 0.002 * touches.any(axis=2), 6)] = np.nan
    return points
