"""Images, tracks and videos whose right answers are known."""

import cv2
import numpy as np

from dyadflow.method.tracks import Tracks
from dyadflow.storage.video import write_video


def texture(height, width, seed=0):
    noise = np.random.default_rng(seed).normal(size=(height, width)).astype(np.float32)
    smooth = cv2.GaussianBlur(noise, (0, 0), 2)
    return (128 + 40 * smooth / smooth.std()).clip(0, 255).astype(np.uint8)


def sliding_frames(count, u, v, height=72, width=96, seed=0):
    """A texture that moves by whole pixels (u, v) each frame."""
    image = texture(height, width, seed)
    return [np.roll(image, (t * v, t * u), axis=(0, 1)) for t in range(count)]


def write_sliding(path, u, v, count=20, seed=0, **size):
    frames = sliding_frames(count, u, v, seed=seed, **size)
    write_video(path, (np.dstack([frame] * 3) for frame in frames), fps=30)
    return path


def straight_tracks(origins, velocities, start, steps=15, variation=0.3):
    """Tracks at constant velocity. `start` is in order."""
    time = np.arange(steps + 1)[None, :, None]
    points = np.asarray(origins)[:, None] + np.asarray(velocities)[:, None] * time
    return Tracks(
        points=points.astype(np.float32),
        start=np.asarray(start, np.int32),
        scale=np.zeros(len(points), np.int8),
        flow_variation=np.full((len(points), steps), variation, np.float32),
    )
