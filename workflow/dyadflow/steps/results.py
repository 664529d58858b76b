"""Gather an experiment's files from the cache into the folder where a person looks."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from dyadflow.data.clip import Clip
from dyadflow.storage import hdf5
from dyadflow.storage.atomic import atomic, write_text
from dyadflow.storage.tables import write_csv


def run(
    stamp: Path,
    clips: Sequence[Clip],
    config: Path,
    trajectories: list[Path],
    clusters: list[Path],
    descriptors: list[Path],
    dictionary: Path,
    codes: Path,
    model: Path,
    metrics: Path | None = None,
    predictions: Path | None = None,
) -> None:
    """Fill the folder of `stamp`. The stamp comes last, and says whose results these are."""
    folder = stamp.parent
    copies = {
        "config.yaml": config,
        "dictionary.npy": dictionary,
        "model.pkl": model,
        "metrics.json": metrics,
        "predictions.csv": predictions,
    }
    for name, source in copies.items():
        if source is None:
            (folder / name).unlink(missing_ok=True)  # an earlier config's, and not of this model
        else:
            with atomic(folder / name) as scratch:
                shutil.copyfile(source, scratch)

    per_clip = {"trajectories": trajectories, "clusters": clusters, "descriptors": descriptors}
    for stage, paths in per_clip.items():
        targets = {clip.name: (path, "/") for clip, path in zip(clips, paths, strict=True)}
        hdf5.write_links(folder / f"{stage}.h5", stage, targets)
    hdf5.write_links(folder / "codes.h5", "codes", {clip.name: (codes, clip.key) for clip in clips})
    write_csv(
        folder / "clip_index.csv",
        ["clip", "path", "label", "subset", "group", "key"],
        [[c.name, c.path.as_posix(), c.label, c.subset, c.group, c.key] for c in clips],
    )
    write_text(stamp, config.stem)
