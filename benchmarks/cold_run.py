"""Time a run from an empty cache against a pass of Farneback flow over the same videos.

python benchmarks/cold_run.py VIDEOS [--cores N] [--config key=value ...]
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from dyadflow.data.sources import find_clips
from dyadflow.storage.video import read_frames

SNAKEFILE = Path(__file__).resolve().parents[1] / "Snakefile"
EVERY = 10  # the baseline times this share of the videos and scales up by their pixels


def baseline_seconds(videos: list[Path]) -> float:
    """Return the CPU time of single-threaded Farneback flow between all consecutive frames."""
    cv2.setNumThreads(1)
    farneback = cv2.FarnebackOpticalFlow.create(3, 0.5, False, 10, 2, 7, 1.5)
    pixels = [sum(frame.size for frame in read_frames(video)) for video in videos]
    seconds = 0.0
    for video in videos[::EVERY]:
        for before, after in pairwise(read_frames(video)):
            start = time.process_time()
            farneback.calc(before, after, None)  # type: ignore[call-overload]
            seconds += time.process_time() - start
    return seconds * sum(pixels) / sum(pixels[::EVERY])


def seconds_by_step(results: Path) -> Counter[str]:
    seconds: Counter[str] = Counter()
    for log in results.rglob("*.log"):
        job = json.loads(log.read_bytes())
        seconds[job["step"]] += job["cpu_seconds"]
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path)
    parser.add_argument("--cores", default="2")
    parser.add_argument("--config", nargs="*", default=["preset=paper"])
    options = parser.parse_args()
    videos = options.videos.resolve()

    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "snakemake", "--snakefile", str(SNAKEFILE)]
        command += ["--cores", options.cores, "--config", f"videos={videos}", *options.config]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True)
        wall = time.perf_counter() - start
        steps = seconds_by_step(Path(folder, "results"))
        disk = sum(path.stat().st_size for path in Path(folder, "results").rglob("*"))
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = usage.ru_utime + usage.ru_stime
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    baseline = baseline_seconds([clip.path for clip in find_clips(videos)])

    rows = [*steps.most_common(), ("Snakemake and start-up", cpu - steps.total()), ("all", cpu)]
    print(f"\n{'':24}{'CPU s':>8}{'passes':>8}")
    for name, seconds in [*rows, ("one Farneback pass", baseline)]:
        print(f"{name:24}{seconds:8.1f}{seconds / baseline:8.2f}")
    print(f"wall time {wall:.0f} s ({wall / cpu:.2f} of CPU time)")
    print(f"largest process {memory / 1e6:.0f} MB, disk {disk / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
