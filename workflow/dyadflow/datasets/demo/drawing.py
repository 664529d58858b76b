"""Draw the demo's scenes."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import cos, radians, sin
from typing import NamedTuple

import cv2
import numpy as np

from dyadflow.core.arrays import Floats, Image
from dyadflow.datasets.demo.choreography import Pose, perform

WIDTH, HEIGHT, FPS = 224, 144, 30
SUBPIXEL_BITS = 4
STRIPES = 3  # on each limb, so that there is something to track


@dataclass(frozen=True)
class Figure:
    height: float
    skin: Floats
    shirt: Floats
    trousers: Floats


class Stroke(NamedTuple):
    """A line with round ends. A point is x + yj, which is far quicker than an array of two."""

    start: complex
    end: complex
    thickness: int
    colour: list[float]


def render(interaction: str, scene: str) -> Iterator[Image]:
    """Yield RGB frames. The scene decides the look; the timing is new in every clip."""
    look = np.random.default_rng(zlib.crc32(scene.encode()))
    take = np.random.default_rng(zlib.crc32(f"{interaction} {scene}".encode()))
    floor = HEIGHT * look.uniform(0.88, 0.95)
    backdrop = backdrop_of(WIDTH, HEIGHT, floor, look)
    size = HEIGHT * look.uniform(0.64, 0.76)
    figures = [figure_of(size, look) for _ in range(2)]
    middle, facing = WIDTH * take.uniform(0.46, 0.54), int(take.choice([-1, 1]))

    for poses in zip(*perform(interaction, int(take.integers(42, 58)), take), strict=True):
        frame = backdrop.copy()
        for figure, pose, direction in zip(figures, poses, (facing, -facing), strict=True):
            draw(frame, figure, pose, np.array([middle, floor]), direction)
        yield grainy(frame, take)


def grainy(frame: Image, rng: np.random.Generator) -> Image:
    return (frame + rng.integers(-2, 3, (*frame.shape[:2], 1))).clip(0, 255).astype(np.uint8)


def backdrop_of(width: int, height: int, floor: float, rng: np.random.Generator) -> Image:
    texture = sum(
        cv2.resize(rng.normal(0, 7, (height // cell, width // cell)), (width, height))
        for cell in (3, 16)
    )
    is_ground = np.arange(height)[:, None, None] > floor - 0.15 * HEIGHT
    colour = np.where(is_ground, rng.uniform(105, 145, 3), rng.uniform(165, 215, 3))
    return np.asarray((colour + np.asarray(texture)[..., None]).clip(0, 255), np.uint8)


def figure_of(size: float, rng: np.random.Generator) -> Figure:
    return Figure(
        height=size * rng.uniform(0.95, 1.05),
        skin=np.array([235, 185, 150]) * rng.uniform(0.45, 1),
        shirt=rng.uniform(30, 230, 3),
        trousers=rng.uniform(30, 120, 3),
    )


def draw(frame: Image, figure: Figure, pose: Pose, stage: Floats, facing: int) -> None:
    paint(frame, strokes_of(figure, pose, complex(*stage), facing))


def paint(frame: Image, strokes: Iterable[Stroke]) -> None:
    unit = 2**SUBPIXEL_BITS
    for start, end, thickness, colour in strokes:
        first = round(start.real * unit), round(start.imag * unit)
        last = round(end.real * unit), round(end.imag * unit)
        cv2.line(frame, first, last, colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)


def strokes_of(
    figure: Figure, pose: Pose, stage: complex, facing: int, far_leg: float = 0
) -> list[Stroke]:
    """Return a figure from its far side to its near one. Its far leg swings by so many degrees."""
    strokes: list[Stroke] = []

    def line(start: complex, end: complex, width: float, colour: Floats) -> None:
        strokes.append(Stroke(start, end, round(width * figure.height), colour.tolist()))

    def reach(start: complex, degrees: float, length: float) -> complex:
        direction = complex(facing * sin(radians(degrees)), cos(radians(degrees)))
        return start + direction * length * figure.height

    def limb(
        start: complex, degrees: float, length: float, width: float, colour: Floats
    ) -> complex:
        end = reach(start, degrees, length)
        step, shades = (end - start) / STRIPES, (colour, colour * 0.65)
        for stripe in range(STRIPES):
            line(start + stripe * step, start + (stripe + 1) * step, width, shades[stripe % 2])
        return end

    def leg(thigh: float, shin: float, shade: float) -> None:
        knee = limb(hips, thigh, 0.24, 0.075, figure.trousers * shade)
        limb(knee, shin, 0.24, 0.06, figure.trousers * shade)

    def arm(share: float, shade: float) -> None:
        elbow = limb(neck, pose.upper_arm * share, 0.17, 0.055, figure.shirt * shade)
        limb(elbow, pose.forearm * share, 0.17, 0.04, figure.skin * shade)

    hips = stage - complex(facing * pose.distance, 0.49) * figure.height
    neck = reach(hips, 180 - pose.lean, 0.3)
    head = reach(neck, 180 - pose.lean, 0.13)
    arm(0.9 * pose.both_arms, shade=0.6)
    leg(far_leg - 6, far_leg - 8, shade=0.7)
    leg(pose.thigh, pose.shin, shade=1)
    limb(hips, 180 - pose.lean, 0.3, 0.13, figure.shirt)
    hair = reach(head, 225, 0.02)
    line(hair, hair, 0.125, figure.trousers * 0.5)
    line(head, head, 0.115, figure.skin)
    arm(1, shade=0.85)
    return strokes
