"""The spatial scales in which points are sampled and described."""

import cv2
import numpy as np

from dyadflow.arrays import Image

SCALE_STEP = 2**0.5
SMALLEST_SIDE = 32


def pyramid(frame: Image, scales: int) -> list[Image]:
    """Return the frame and its smaller copies, at most `scales` images in all."""
    images = [frame]
    for scale in range(1, scales):
        height, width = (side / SCALE_STEP**scale for side in frame.shape)
        if min(height, width) < SMALLEST_SIDE:
            break
        images.append(np.asarray(cv2.resize(images[-1], (round(width), round(height))), np.uint8))
    return images
