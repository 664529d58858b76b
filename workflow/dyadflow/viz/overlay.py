"""Draw an explanation on its clip: the tracks by motion group, under a banner with the label."""

from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import chain, repeat

import cv2
import numpy as np
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from dyadflow.core.arrays import Image
from dyadflow.inference.videos import Explanation

FPS = 30
LEAST_LINES, MOST_LINES = 360, 720
LEAST_WIDTH, BANNER = 560, 68  # pixels
# By rank, so that the deciding group always has the brightest.
CLUSTER_COLOURS = {
    "yellow": (255, 221, 0),
    "blue": (70, 150, 235),
    "green": (30, 190, 140),
    "pink": (225, 130, 185),
    "violet": (150, 120, 240),
    "grey": (170, 170, 170),
}
BACKDROP, PALE = (20, 26, 33), (190, 198, 206)
FOOTAGE_BRIGHTNESS, OTHERS_BRIGHTNESS = 0.8, 0.85
SUBPIXEL_BITS = 4
HEAD_RADIUS = 26  # in subpixels
FONTS = files("matplotlib") / "mpl-data" / "fonts" / "ttf"


def overlaid(timed: Iterable[tuple[float, Image]], explanation: Explanation) -> Iterator[Image]:
    """Yield RGB frames at `FPS`, repeating those of a slower video."""
    times, count, canvas = explanation.extraction.times, 0, None
    for seconds, frame in timed:
        rows, columns, _ = frame.shape
        if canvas is None:
            canvas = _canvas(explanation, max(columns, LEAST_WIDTH), rows)
        while count < round((seconds - times[0]) * FPS):
            count += 1
            yield canvas.copy()
        picture = np.asarray(cv2.convertScaleAbs(frame, alpha=FOOTAGE_BRIGHTNESS), np.uint8)
        _draw_tracks(picture, explanation, float(np.interp(seconds, times, range(len(times)))))
        left = (canvas.shape[1] - columns) // 2
        canvas[BANNER : BANNER + rows, left : left + columns] = picture
    if canvas is not None:
        yield canvas


def cluster_colours(explanation: Explanation) -> dict[int, str]:
    """Return the name of each motion group's colour, from the highest credit down."""
    *first, last = CLUSTER_COLOURS
    return dict(zip(explanation.ranking, chain(first, repeat(last)), strict=False))


def _canvas(explanation: Explanation, width: int, rows: int) -> Image:
    size = width + width % 2, BANNER + rows + rows % 2
    pen = ImageDraw.Draw(canvas := Picture.new("RGB", size, BACKDROP))
    large = ImageFont.truetype(str(FONTS / "DejaVuSans-Bold.ttf"), 24)
    small = ImageFont.truetype(str(FONTS / "DejaVuSans.ttf"), 14)
    label = " ".join(explanation.label.split())
    most = 28 if explanation.network_credit is None else 16  # which shares its line
    label = label if len(label) <= most else f"{label[: most - 1]}…"
    pen.text((12, 6), f"{label}  {explanation.scores[explanation.label]:.0%}", "white", large)
    if explanation.is_guess:
        pen.text((12, 42), f"A guess: the clip {explanation.doubt}.", "white", small)
        return np.array(canvas)
    if (credit := explanation.network_credit) is not None:
        pen.text((width - 12, 14), f"Credit of the network: {credit:+.1f}", PALE, small, "ra")
    pen.text((12, 42), heading := "Credit by motion group:", PALE, small)
    x = 26 + pen.textlength(heading, small)
    for cluster, colour in zip(explanation.ranking, CLUSTER_COLOURS.values(), strict=False):
        pen.rectangle((x, 45, x + 11, 56), colour)
        pen.text((x + 16, 42), f"{explanation.credits[cluster]:+.1f}", colour, small)
        x += 62
    return np.array(canvas)


def _draw_tracks(picture: Image, explanation: Explanation, now: float) -> None:
    """Draw each live track from its start to where it is at the working frame `now`."""
    clip, trajectories = explanation.extraction.descriptors, explanation.extraction.trajectories
    ages = now - trajectories.start[clip.trajectory]
    live = np.flatnonzero((ages >= 0) & (ages <= trajectories.steps))
    corner, size = np.reshape(trajectories.view, (2, 2)) * picture.shape[1::-1]
    zoom = size / trajectories.frame_size
    points = corner + (trajectories.points[clip.trajectory[live]] + 0.5) * zoom - 0.5
    # Points that are still to come are moved back to the present one.
    moments = np.minimum(np.arange(trajectories.steps + 1), ages[live, None])
    rows, before = (
        np.arange(len(live))[:, None],
        moments.astype(int).clip(0, trajectories.steps - 1),
    )
    beyond = (moments - before)[..., None]
    paths = points[rows, before] * (1 - beyond) + points[rows, before + 1] * beyond
    paths = np.rint(paths * 2**SUBPIXEL_BITS).astype(np.int32)
    for rank, (cluster, name) in reversed(list(enumerate(cluster_colours(explanation).items()))):
        own, colour = paths[clip.cluster[live] == cluster], CLUSTER_COLOURS[name]
        paint = colour if rank == 0 else tuple(round(OTHERS_BRIGHTNESS * c) for c in colour)
        cv2.polylines(picture, list(own), False, paint, 1, cv2.LINE_AA, SUBPIXEL_BITS)
        for head in own[:, -1].tolist() if rank == 0 else []:
            cv2.circle(picture, head, HEAD_RADIUS, paint, cv2.FILLED, cv2.LINE_AA, SUBPIXEL_BITS)
