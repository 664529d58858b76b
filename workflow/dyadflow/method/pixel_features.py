"""What describes a pixel: the paper's 12 features of gradient and flow, and the speed."""

import cv2
import numpy as np

from dyadflow.arrays import Floats, Image
from dyadflow.method.compiled import kernel

FEATURES = (
    *("|Ix|", "|Iy|", "|Ixx|", "|Iyy|", "magnitude", "orientation"),
    *("u", "v", "u_x", "v_x", "u_y", "v_y", "speed"),
)


def pixel_features(image: Image, flow: Floats, rows: slice, columns: slice) -> Floats:
    """Return the features (13, rows, columns) of a region of `image`.

    `flow` lies on the image's own grid, in the image's pixels. Derivatives are central differences,
    with the image's edge repeated.
    """
    grey, motion = (_with_rim(array, rows, columns) for array in (image, flow))
    u, v = (np.asarray(component, np.float32) for component in cv2.split(motion))
    features = np.empty((len(FEATURES), grey.shape[0] - 2, grey.shape[1] - 2), np.float32)
    _differentiate(grey.astype(np.float32), u, v, features)
    cv2.cartToPolar(features[0], features[1], features[4], features[5])
    cv2.magnitude(features[6], features[7], features[12])
    return features


def _with_rim(array: Image | Floats, rows: slice, columns: slice) -> cv2.typing.MatLike:
    height, width = array.shape[:2]
    top, bottom = int(rows.start == 0), int(rows.stop == height)
    left, right = int(columns.start == 0), int(columns.stop == width)
    inside = array[
        rows.start - 1 + top : rows.stop + 1, columns.start - 1 + left : columns.stop + 1
    ]
    return cv2.copyMakeBorder(inside, top, bottom, left, right, cv2.BORDER_REPLICATE)


@kernel
def _differentiate(grey: Floats, u: Floats, v: Floats, out: Floats) -> None:
    half, width = np.float32(0.5), out.shape[2]
    for y in range(out.shape[1]):
        # One short loop for each few outputs, or the compiler does not vectorise them.
        for x in range(width):
            left, centre, right = grey[y + 1, x], grey[y + 1, x + 1], grey[y + 1, x + 2]
            out[0, y, x] = abs(right - left) * half
            out[2, y, x] = abs(right - centre - centre + left)
        for x in range(width):
            above, centre, below = grey[y, x + 1], grey[y + 1, x + 1], grey[y + 2, x + 1]
            out[1, y, x] = abs(below - above) * half
            out[3, y, x] = abs(below - centre - centre + above)
        for axis, flow in enumerate((u, v)):
            for x in range(width):
                out[6 + axis, y, x] = flow[y + 1, x + 1]
                out[8 + axis, y, x] = (flow[y + 1, x + 2] - flow[y + 1, x]) * half
                out[10 + axis, y, x] = (flow[y + 2, x + 1] - flow[y, x + 1]) * half
