"""Time what is not a cold run: a run with nothing to do, a sweep, and experiments of many clips.

    python benchmarks/scale.py VIDEOS [--times 10] [--planned 10000]

The larger experiment is of copies, padded to differ, so its accuracy means nothing.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from dyadflow.data.sources import find_clips

ROOT = Path(__file__).resolve().parents[1]
SWEEP = ROOT / "config" / "sweeps" / "classifier.yaml"
MILES = ["codes={instances: groups, pooling: mean}", "model={classifier: miles, penalty: 0.02}"]


def timed(title: str, folder: str, *arguments: str) -> None:
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    log = Path(folder, "output.txt")
    with log.open("w") as output:
        start = time.perf_counter()
        run = subprocess.Popen(
            [*command, "--cores", "2", *arguments], cwd=folder, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(log.read_text())
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{title:44}{wall:8.1f} s{cpu:8.0f} CPU s{usage.ru_maxrss / 1e3:8.0f} MB", flush=True)


def write_clip(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--planned", type=int, default=10_000)
    options = parser.parse_args()
    videos, clips = f"videos={options.videos.resolve()}", find_clips(options.videos)

    with TemporaryDirectory() as folder:
        timed("cold", folder, "--config", videos)
        timed("nothing to do", folder, "--config", videos)
        timed("12-point sweep", folder, "--configfile", str(SWEEP), "--config", videos)

        for index in range(options.planned):
            write_clip(Path(folder, "planned", str(index % 6), f"{index}.mp4"), b"%d" % index)
        title = f"planning {options.planned:,} clips"
        timed(title, folder, "--dry-run", "--quiet", "rules", "--config", "videos=planned")

        for copies in (1, options.times):
            for copy in range(copies):
                for index, clip in enumerate(clips):
                    path = Path(folder, "many", clip.label, f"{copy}_{index}{clip.path.suffix}")
                    write_clip(path, clip.path.read_bytes() + bytes(copy))
            title = f"{copies * len(clips):,} clips in 5 folds"
            timed(f"{title}, new copies extracted", folder, "--config", "videos=many")
            timed(f"{title}, MILES", folder, "--config", "videos=many", *MILES)


if __name__ == "__main__":
    main()
