"""Time the pair descriptor, and `dyadflow predict` on a synthetic crowd at two lengths.

python benchmarks/pairs.py MODEL [--minutes 6 60] [--people 200] [--max-distance 3]
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

import numpy as np
import pandas as pd

from dyadflow.pairs import pair_descriptor

PAIRS = 1_000_000
SIDE = 100  # metres, of the square that the crowd walks in
FPS = 30


def descriptors_a_second(poses: bool) -> float:
    rng = np.random.default_rng(0)
    a, b = rng.normal(0, 3, (2, PAIRS, 2))
    facings = rng.dirichlet(np.ones(8), (2, PAIRS)) if poses else rng.uniform(0, 360, (2, PAIRS))
    return PAIRS / min(repeat(lambda: pair_descriptor(a, b, *facings), number=1, repeat=3))


def write_crowd(path: Path, people: int, minutes: int) -> None:
    rng = np.random.default_rng(0)
    origins, velocities = rng.uniform(0, SIDE, (people, 2)), rng.normal(0, 0.7, (people, 2))
    for first in range(0, minutes * 60 * FPS, 10 * FPS):
        frame, person = np.indices((10 * FPS, people)).reshape(2, -1) + np.array([[first], [0]])
        x, y = ((origins[person] + velocities[person] * frame[:, None] / FPS) % SIDE).T
        heading = np.degrees(np.arctan2(velocities[person, 1], velocities[person, 0]))
        rows = {"sequence": 1, "frame": frame, "person": person, "x": x, "y": y, "heading": heading}
        pd.DataFrame(rows).round(2).to_csv(path, mode="a", header=not first, index=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--minutes", type=int, nargs="+", default=[6, 60])
    parser.add_argument("--people", type=int, default=200)
    parser.add_argument("--max-distance", default="3")
    options = parser.parse_args()

    for minutes in options.minutes:
        with TemporaryDirectory() as folder:
            crowd, output = Path(folder, "crowd.csv"), Path(folder, "pairs.csv")
            write_crowd(crowd, options.people, minutes)
            command = [str(Path(sys.executable).with_name("dyadflow")), "predict", options.model]
            command += [str(crowd), "--output", str(output), "--max-distance", options.max_distance]
            start = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
            if status:
                sys.exit("dyadflow predict failed")
            wall = time.perf_counter() - start
            with output.open("rb") as file:
                rows = sum(1 for _ in file) - 1
        print(f"{minutes} minutes: {rows:,} rows in {wall:.0f} s, {usage.ru_maxrss / 1e3:.0f} MB")
    # Last, since a child's peak memory counts what its parent held.
    for kind, poses in ("headings", False), ("pose scores", True):
        print(f"{descriptors_a_second(poses) / 1e6:.1f} million descriptors a second from {kind}")


if __name__ == "__main__":
    main()
