"""Trackers' files ten times as long, and video with the tracks of a crowd twice as large"""

import time
from pathlib import Path

import pandas as pd

from benchmarks.speed.baselines import decoding
from benchmarks.speed.timing import Bench, Cost, show
from benchmarks.tracked import MICE
from dyadflow.datasets.demo.crowd import write_crowd
from dyadflow.io.annotations.recordings import write_recordings

MINUTES = (2, 20)  # of each of three sequences of two mice
CROWDS, SECONDS = (4, 8), 30
FIRST_SEED = 100  # nothing was tuned on these


def measure(bench: Bench) -> None:
    smaller: dict[str, Cost] = {}
    for minutes in (1, *MINUTES):  # the first only compiles
        at = f"mice{minutes}"
        MICE["write_mice"](bench.folder / at, range(FIRST_SEED, FIRST_SEED + 3), 60 * minutes)
        costs = {"run": bench.run("people=tracks", "pairs=events.csv", at=at)}
        costs["scan"] = bench.dyadflow("scan", "results/tracks/model.pkl", "tracks", at=at)
        if minutes in MINUTES:
            for name, cost in costs.items():
                title, reading = (
                    f"{name}, {3 * minutes} min of keypoints",
                    _reading(bench.folder / at),
                )
                show(title, cost, reading, "reading them", smaller.get(name))
            smaller = costs

    def crowd(name: str, seed: int, people: int) -> Path:
        video, tracks = bench.folder / f"{name}.mp4", bench.folder / f"boxes/{name}.txt"
        write_recordings(
            video.with_suffix(".csv"), [write_crowd(video, tracks, seed, SECONDS, people)]
        )
        return video

    crowd("coded", FIRST_SEED, CROWDS[0])
    bench.run("recordings=coded.csv", "people=boxes", "protocol=none")
    before = None
    for people in CROWDS:
        video = crowd(f"new{people}", FIRST_SEED + 1, people)
        cost = bench.dyadflow("scan", "results/coded/model.pkl", video, "--people", "boxes")
        show(f"scan, {SECONDS} s of {people} people", cost, decoding([video]), "decoding", before)
        before = cost


def _reading(folder: Path) -> float:
    start = time.process_time()
    for file in (folder / "tracks").iterdir():
        pd.read_csv(file, skiprows=4, header=None)
    return time.process_time() - start
