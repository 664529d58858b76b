"""Merge the frames in which a pair keeps its label into episodes."""

from dataclasses import dataclass

import numpy as np

from dyadflow.arrays import Floats, Ints


@dataclass(slots=True)
class Episode:
    a: int
    b: int
    label: int
    start: int
    end: int
    """The last frame."""
    frames: int
    """How many of its frames the pair was seen in."""
    total_confidence: float


class Episodes:
    """Collects one sequence's episodes. One goes on over up to `longest_gap` missing frames."""

    def __init__(self, longest_gap: int) -> None:
        self.longest_gap = longest_gap
        self.found: list[Episode] = []
        self._latest: dict[tuple[int, int], Episode] = {}

    def add(self, a: Ints, b: Ints, frame: Ints, confidences: Floats) -> None:
        """Take the next frames' pairs, with their confidences (pairs, labels)."""
        order = np.lexsort((frame, b, a))
        keys = np.column_stack([a, b, confidences.argmax(axis=1)])[order]
        frame, confidence = frame[order], confidences.max(axis=1)[order]
        breaks = np.diff(keys, axis=0).any(axis=1) | (np.diff(frame) > self.longest_gap + 1)
        starts = np.flatnonzero(np.append(True, breaks))
        stops = np.append(starts[1:], len(frame))
        runs = np.column_stack([keys[starts], frame[starts], frame[stops - 1], stops - starts])
        for run, total in zip(runs.tolist(), np.add.reduceat(confidence, starts), strict=True):
            self._extend(Episode(*run, total_confidence=float(total)))  # type: ignore[misc]

    def _extend(self, run: Episode) -> None:
        last = self._latest.get((run.a, run.b))
        if last and last.label == run.label and run.start - last.end <= self.longest_gap + 1:
            last.end = run.end
            last.frames += run.frames
            last.total_confidence += run.total_confidence
        else:
            self._latest[run.a, run.b] = run
            self.found.append(run)
