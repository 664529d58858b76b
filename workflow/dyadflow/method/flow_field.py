"""The motion from one frame to the next."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dyadflow.arrays import Floats
from dyadflow.method.camera import camera_flow

STEPS_PER_PIXEL = 64


@dataclass(frozen=True)
class Flow:
    vectors: Floats
    """(rows, columns, 2): u and v in pixels of the frame, on a grid that may be coarser."""
    camera: Floats = field(default_factory=lambda: np.zeros((3, 2), np.float32))
    """The camera's part of them, or zeros if that is not to be cancelled."""
    duration: float = 1.0
    """In frames of the working rate: a video's own frames seldom fall exactly on those."""

    @cached_property
    def own(self) -> Floats:
        """The motion of the things in the scene, in pixels a frame."""
        if not self.camera.any() and self.duration == 1:
            return self.vectors
        moved = self.vectors - camera_flow(self.camera, *self.vectors.shape[:2])
        return moved / np.float32(self.duration)
