"""Tracked bodies without their video: which keypoints are joined, and a small picture of them."""

from collections.abc import Sequence
from io import BytesIO
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from dyadflow.core.arrays import Floats

SIZE, FILLED = (192, 144), 0.75
GROUND = "#10151c"
COLOURS = {"": "#6b7785", "recipient": "#5fd3ff", "actor": "#ffd23f"}  # as on the review page
# Each is a line through those of its parts that a skeleton has. * stands for either side.
AXIS = "nose head neck thorax centre spine abdomen tail_base tail tail_tip"
LINES = (
    *("nose *_eye *_ear neck", "neck *_shoulder *_hip tail_base", "thorax *_wing"),
    *("*_shoulder *_elbow *_wrist *_hand", "*_hip *_knee *_ankle *_heel *_toe"),
    *("left_shoulder right_shoulder", "left_hip right_hip", AXIS),
)

Bones = list[tuple[int, int]]


class Body(NamedTuple):
    box: Floats
    points: Floats | None
    role: str
    """A key of `COLOURS`."""


def bones_of(parts: Sequence[str]) -> Bones:
    """Return the indices of the keypoints that are joined. Those of unknown names stay dots.

    >>> bones_of(["nose", "left_ear", "neck", "tail_base", "tag"])
    [(0, 1), (0, 2), (1, 2), (2, 3)]
    """
    lines = (line.replace("*", side).split() for line in LINES for side in ("left", "right"))
    known = ([parts.index(name) for name in line if name in parts] for line in lines)
    return sorted({bone for line in known for bone in pairwise(line)})


def still_of(bodies: Sequence[Body], bones: Bones) -> bytes:
    """Return a JPEG that is filled by those who have a role, or else by all."""
    picture = Image.new("RGB", SIZE, GROUND)
    pen = ImageDraw.Draw(picture)
    if bodies:
        boxes = np.array([one.box for one in [x for x in bodies if x.role] or bodies])
        low, high = boxes[:, :2].min(axis=0), (boxes[:, :2] + boxes[:, 2:]).max(axis=0)
        zoom = FILLED * (SIZE / (high - low).clip(1)).min()
        shift = (SIZE - zoom * (low + high)) / 2
    for box, points, role in sorted(bodies, key=lambda one: bool(one.role)):
        if points is None:
            corners = shift + zoom * np.array([box[:2], box[:2] + box[2:].clip(0)])
            pen.rectangle(corners.ravel().tolist(), outline=COLOURS[role], width=3)
            continue
        placed = shift + zoom * points
        for ends in (placed[list(bone)] for bone in bones):
            if np.isfinite(ends).all():
                pen.line(ends.ravel().tolist(), COLOURS[role], width=3)
        for x, y in placed[np.isfinite(placed).all(axis=1)].tolist():
            pen.ellipse((x - 3, y - 3, x + 3, y + 3), COLOURS[role])
    with BytesIO() as content:
        picture.save(content, "JPEG", quality=82)
        return content.getvalue()
