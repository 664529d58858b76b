"""The pair branch, on a crowd of 200 for ten times as long"""

import time
from pathlib import Path
from timeit import repeat

import numpy as np
import pandas as pd

from benchmarks.speed.timing import Bench, Cost, show
from dyadflow.pairs import pair_descriptor

PAIRS, PEOPLE, SEQUENCES, FPS = 1_000_000, 200, 3, 30
SIDE = 100  # metres, of the square that the crowd walks in
SECONDS = (10, 100)  # of each sequence


def measure(bench: Bench) -> None:
    smaller: dict[str, Cost] = {}
    for seconds in (1, *SECONDS):  # the first only compiles
        _write_crowd(bench.folder, seconds)
        costs = {"run": bench.run("people=crowd.csv", "pairs=labels.csv")}
        costs["predict"] = bench.dyadflow(
            "predict",
            "results/crowd/model.pkl",
            "crowd.csv",
            "--max-distance",
            3,
            "--output",
            "a.csv",
        )
        start = time.process_time()
        rows = len(pd.read_csv(bench.folder / "crowd.csv"))
        reading = time.process_time() - start
        if seconds in SECONDS:
            for name, cost in costs.items():
                show(f"{name}, {rows:,} rows", cost, reading, "reading them", smaller.get(name))
            smaller = costs
    rng = np.random.default_rng(0)
    places, headings = rng.normal(0, 3, (2, PAIRS, 2)), rng.uniform(0, 360, (2, PAIRS))
    best = min(repeat(lambda: pair_descriptor(*places, *headings), number=1, repeat=3))
    print(f"{PAIRS / best / 1e6:.1f} million descriptors a second")


def _write_crowd(folder: Path, seconds: int) -> None:
    """Each walks straight on. A quarter of them are labelled in twos, by their directions."""
    rng, people, labels = np.random.default_rng(0), [], []
    frame, person = np.indices((seconds * FPS, PEOPLE)).reshape(2, -1)
    for sequence in range(SEQUENCES):
        origins, velocities = rng.uniform(0, SIDE, (PEOPLE, 2)), rng.normal(0, 0.7, (PEOPLE, 2))
        x, y = ((origins[person] + velocities[person] * frame[:, None] / FPS) % SIDE).T
        heading = np.degrees(np.arctan2(velocities[person, 1], velocities[person, 0]))
        columns = {"frame": frame, "person": person, "x": x, "y": y, "heading": heading}
        people.append(pd.DataFrame({"sequence": sequence, **columns}).round(2))
        for a in range(0, PEOPLE // 4, 2):
            labels.append(
                (sequence, a, a + 1, "with" if velocities[a] @ velocities[a + 1] > 0 else "against")
            )
    pd.concat(people).to_csv(folder / "crowd.csv", index=False)
    header = ["sequence", "person_a", "person_b", "label"]
    pd.DataFrame(labels, columns=header).to_csv(folder / "labels.csv", index=False)
