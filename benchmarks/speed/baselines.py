"""Plain work on the same input, against which times from different machines compare."""

import time
from collections.abc import Sequence
from itertools import islice, pairwise
from pathlib import Path

import av
import cv2

from dyadflow.storage.video import read_frames

PEER_PASSES = 3.2  # what Wang's C++ dense trajectories, Fisher vectors and an SVM need
EVERY = 10  # a pass times this share of the videos, and scales up by their pixels
MOST_FRAMES = 200  # of each


def farneback_pass(videos: Sequence[Path]) -> float:
    """Return the CPU time of single-threaded Farneback flow between all consecutive frames."""
    cv2.setNumThreads(1)
    seconds = timed_pixels = 0.0
    for video in videos[::EVERY]:
        frames = list(islice(read_frames(video), MOST_FRAMES))
        start = time.process_time()
        for before, after in pairwise(frames):
            cv2.calcOpticalFlowFarneback(before, after, None, 0.5, 3, 10, 2, 7, 1.5, 0)
        seconds += time.process_time() - start
        timed_pixels += sum(frame.size for frame in frames)
    return seconds * sum(f.size for video in videos for f in read_frames(video)) / timed_pixels


def decoding(videos: Sequence[Path]) -> float:
    """Return the CPU time of decoding alone, which is the floor."""
    start = time.process_time()
    for video in videos:
        with av.open(str(video)) as container:
            container.streams.video[0].codec_context.thread_count = 1
            for _ in container.decode(video=0):
                pass
    return time.process_time() - start
