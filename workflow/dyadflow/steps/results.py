"""Gather an experiment's files from the cache into the folder where a person looks."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from dyadflow.data.clip import Clip
from dyadflow.storage import hdf5
from dyadflow.storage.atomic import atomic
from dyadflow.storage.tables import write_csv


def run(
    folder: Path,
    clips: Sequence[Clip],
    copies: Mapping[str, str | None],
    links: Mapping[str, Mapping[str, tuple[str, str]]],
) -> None:
    """`copies` gives each file's source, and `links` each stage's file and group for each clip."""
    for stage, targets in links.items():
        hdf5.write_links(folder / f"{stage}.h5", stage, targets)
    write_csv(
        folder / "clip_index.csv",
        ["clip", "path", "label", "subset", "group", "key"],
        [[c.name, c.path.as_posix(), c.label, c.subset, c.group, c.key] for c in clips],
    )
    for name, source in copies.items():
        if source is None:
            (folder / name).unlink(missing_ok=True)  # an earlier config's, and not of this model
        else:
            with atomic(folder / name) as scratch:
                shutil.copyfile(source, scratch)
