"""The working size of a frame, and the smaller scales in which points are sampled too."""

import cv2
import numpy as np

from dyadflow.arrays import Image
from dyadflow.excerpt import Box

SCALE_STEP = 2**0.5
SMALLEST_SIDE = 32


def working_size(width: int, height: int, lines: int | None) -> tuple[int, int]:
    """Return the width and height of a frame scaled to `lines`, but with no side too small."""
    zoom = 1 if lines is None else max(lines / height, SMALLEST_SIDE / min(width, height))
    return round(width * zoom), round(height * zoom)


def scaled(image: Image, box: Box, size: tuple[int, int]) -> Image:
    """Return a box of the image at another size."""
    inside: cv2.typing.MatLike = image[box.y : box.y + box.height, box.x : box.x + box.width]
    while inside.shape[0] >= 2 * size[1] and inside.shape[1] >= 2 * size[0]:  # far quicker
        even = inside[: inside.shape[0] // 2 * 2, : inside.shape[1] // 2 * 2]
        inside = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    how = cv2.INTER_AREA if size[1] < box.height else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(inside, size, interpolation=how), np.uint8)


def pyramid(frame: Image, scales: int) -> list[Image]:
    """Return the frame and its smaller copies, at most `scales` images in all."""
    images = [frame]
    for scale in range(1, scales):
        height, width = (side / SCALE_STEP**scale for side in frame.shape)
        if min(height, width) < SMALLEST_SIDE:
            break
        images.append(np.asarray(cv2.resize(images[-1], (round(width), round(height))), np.uint8))
    return images
