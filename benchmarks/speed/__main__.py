"""python -m benchmarks.speed VIDEOS [PART ...] [--config key=value ...]

VIDEOS is any labelled set. The parts that do not use it make their own synthetic inputs.
"""

import argparse
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.timing import Bench

PARTS = (
    "cold",
    "warm",
    "growth",
    "recordings",
    "network",
    "pairs",
    "tracks",
    "planning",
    "kernels",
)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("videos", type=Path)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--config", nargs="*", default=[], help="for the runs on VIDEOS")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.videos.resolve(), options.config)
        for name in (part for part in PARTS if part in (options.parts or PARTS)):
            part = import_module(f"benchmarks.speed.{name}")
            print(f"\n== {part.__doc__}", flush=True)
            part.measure(bench)


main()
