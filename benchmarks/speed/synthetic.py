"""Inputs of any size, from scenes that no default was tuned on."""

from collections.abc import Iterator
from itertools import count, islice, product
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from benchmarks.speed.timing import Bench
from dyadflow.core.arrays import Image
from dyadflow.datasets.demo import INTERACTIONS
from dyadflow.datasets.demo.drawing import FPS, render
from dyadflow.io.artifacts.model import StoredVideoModel, read_model
from dyadflow.io.video.frames import write_video

TINTS = {"red": (1, 0.4, 0.4), "green": (0.3, 0.75, 0.4)}  # of about the same brightness


def clips(folder: Path, scenes: int) -> list[Path]:
    paths = []
    for interaction in INTERACTIONS:
        for scene in range(scenes):
            paths.append(path := folder / interaction / f"{scene}.mp4")
            if not path.exists():
                write_video(path, render(interaction, f"benchmark {scene}"), FPS)
    return paths


def model(bench: Bench) -> Path:
    clips(bench.folder / "few", scenes=4)
    bench.run("videos=few", "protocol=none")
    return bench.folder / "results" / "few" / "model.pkl"


def models_of_colour(bench: Bench, *config: str) -> dict[str, Path]:
    """Return a model of clips and one of recordings whose labels only a network can see."""
    folder, rows = bench.folder / "colours", ["path,start,end,label"]
    for scene, (label, tint) in product(range(6), TINTS.items()):
        drawn = render(INTERACTIONS[0], f"{label} {scene}")
        frames = [np.asarray(one * np.array(tint), np.uint8) for one in drawn]
        write_video(folder / label / f"{scene}.mp4", frames, FPS)
        rows.append(f"colours/{label}/{scene}.mp4,0,{len(frames) / FPS},{label}")
    (bench.folder / "coded.csv").write_text("\n".join(rows))
    models = {}
    for kind, source in ("clips", "videos=colours"), ("recordings", "recordings=coded.csv"):
        bench.run(source, f"name={kind}", "protocol=none", *config)
        models[kind] = bench.folder / "results" / kind / "model.pkl"
        probe = cast(StoredVideoModel, read_model(models[kind])).probe
        assert probe and probe.weight, "or the scan would not run the network"  # noqa: PT018
    return models


def recording(path: Path, seconds: int, size: tuple[int, int]) -> Path:
    """Write interactions with no pause between them, which is the most work."""

    def frames() -> Iterator[Image]:
        for number in count():
            for frame in render(INTERACTIONS[number % len(INTERACTIONS)], "a long take"):
                yield np.asarray(cv2.resize(frame, size), np.uint8)

    write_video(path, islice(frames(), seconds * FPS), FPS)
    return path
