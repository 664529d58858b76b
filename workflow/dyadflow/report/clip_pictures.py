"""The clips that were labelled worst, each drawn as its tracks. No frame of a video is shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from dyadflow.evaluation.answers import SCORE
from dyadflow.method.tracks import WEEDED
from dyadflow.storage import hdf5

MOST_CLIPS = 12
MOST_TRACKS = 500


@dataclass(frozen=True)
class Mistake:
    clip: str
    label: str
    predicted: str
    confidence: float
    width: int
    height: int
    groups: list[str]
    """An SVG path for each motion group."""


def worst_mistakes(answers: pd.DataFrame, folder: Path) -> Iterator[Mistake]:
    wrong = answers[answers["label"].astype(str) != answers["predicted"].astype(str)]
    sure = wrong[[column for column in wrong if column.startswith(SCORE)]].max(axis=1)
    with (
        hdf5.opened(folder / "trajectories.h5", "trajectories") as trajectories,
        hdf5.opened(folder / "clusters.h5", "clusters") as clusters,
    ):
        for row, confidence in sure.nlargest(MOST_CLIPS).items():
            clip, label, predicted = wrong.loc[row, ["clip", "label", "predicted"]]
            step = 1 + len(clusters[clip]["group"]) // MOST_TRACKS
            points = trajectories[clip]["points"][()][::step]
            group = clusters[clip]["group"][()][::step]
            paths = [
                "".join("M" + " ".join(f"{x:.1f}" for x in track.ravel()) for track in members)
                for members in (points[group == one] for one in np.unique(group[group != WEEDED]))
            ]
            width, height = (
                trajectories[clip].attrs[f"frame_{key}"] for key in ("width", "height")
            )
            yield Mistake(clip, label, predicted, confidence, width, height, paths)
