"""Plain work on the same input, against which times from different machines compare."""

import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import av

PEER_PASSES = 3.2  # what Wang's C++ dense trajectories, Fisher vectors and an SVM need


def farneback_pass(videos: Sequence[Path]) -> float:
    program = Path(__file__).with_name("farneback.py")
    return float(subprocess.check_output([sys.executable, program, *videos]))


def decoding(videos: Sequence[Path]) -> float:
    """Return the CPU time of decoding alone, which is the floor."""
    start = time.process_time()
    for video in videos:
        with av.open(str(video)) as container:
            container.streams.video[0].codec_context.thread_count = 1
            for _ in container.decode(video=0):
                pass
    return time.process_time() - start
