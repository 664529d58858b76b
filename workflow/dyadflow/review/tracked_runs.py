"""What Retrain gives the workflow when it learns from tracks."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dyadflow.datasets.sequences import clock_of
from dyadflow.errors import DyadflowError, listed
from dyadflow.io.annotations.recordings import write_recordings
from dyadflow.io.results import CODED
from dyadflow.io.tracks.files import COLLECTIVE_ACTIVITY, track_files
from dyadflow.review.material import Material
from dyadflow.review.people import Followed


def with_tracks(settings: dict[str, Any], material: Material, folder: Path) -> dict[str, Any]:
    """Return the settings with the review's tracks. Files that this needs go to `folder`."""
    experiment, followed = material.experiment, material.people.of
    if lacking := [str(video) for video in material.recordings if video not in followed]:
        raise DyadflowError(
            listed("Retrain needs the tracks of these too. Give them with --people:", lacking, 5)
        )
    sources = [experiment.people] if experiment else []
    sources += [one.source for one in followed.values()]
    settings = settings | {"people": str(_as_one(sources, folder / "tracks"))}
    if experiment and experiment.pair_model.labelling != "events":
        settings |= {"pairs": [str(_coded_as_events(material, folder))], "unlabelled": None}
    features = settings.get("pair_features", {})
    return settings | {"pair_features": features | {"fps": _rate(material, features.get("fps"))}}


def to_scan(followed: Followed) -> Path:
    """Return its own file where that can be read alone, since its folder may hold many more."""
    file = followed.tracked.stated.file
    is_whole = file.is_file() and not COLLECTIVE_ACTIVITY.fullmatch(file.name)
    return file if is_whole else followed.source


def _as_one(sources: Iterable[Path], folder: Path) -> Path:
    """A run takes one file or folder of tracks, so several are linked into a folder."""
    distinct = set(sources)
    outer = [x for x in distinct if not distinct.intersection(x.parents)]
    if len(outer) == 1:
        return outer[0]
    shutil.rmtree(folder, ignore_errors=True)
    for file in (file for source in outer for file in track_files(source)):
        # The folders above a file may name its sequence. A hidden one would not be searched.
        link = folder.joinpath(*(part.lstrip(".~") or "_" for part in file.parts[1:]))
        link.parent.mkdir(parents=True, exist_ok=True)
        try:
            link.symlink_to(file)
        except OSError:  # as on Windows, without the right to make links
            shutil.copyfile(file, link)
    return folder


def _coded_as_events(material: Material, folder: Path) -> Path:
    from dyadflow.review.pair_labels import as_events  # it needs numpy

    assert material.experiment
    model, people = material.experiment.pair_model, material.people
    background = model.detector.background
    some_label = min(material.experiment.labels)
    labelled = material.experiment.read(CODED)
    coded = [
        as_events(one, followed if model.labelling == "frames" else None, background, some_label)
        for one, followed in zip(
            people.as_reviewed(labelled),
            (people.coded.get(one.path) for one in labelled),
            strict=True,
        )
    ]
    folder.mkdir(parents=True, exist_ok=True)
    return write_recordings(folder / CODED, coded)[0]


def _rate(material: Material, given: float | None) -> float | None:
    """Return the setting under which the run counts time as the review has."""
    followed = material.people.of
    coded = {(path.resolve(), one.clock) for path, one in material.people.coded.items()}
    if all(
        (video, one.clock) in coded or clock_of(one.tracked, video, given)[0] == one.clock
        for video, one in followed.items()
    ):
        return given
    rates = sorted({x.clock.fps for x in (*followed.values(), *material.people.coded.values())})
    if len(rates) > 1:
        raise DyadflowError(
            f"These tracks have {rates[0]:g} and {rates[-1]:g} frames a second, and a run can be "
            "told only one rate. Let their files or their videos state it."
        )
    return rates[0]
