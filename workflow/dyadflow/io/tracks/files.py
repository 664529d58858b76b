"""Which files of a source hold tracks. Planning asks, so this needs no numpy."""

import re
from pathlib import Path
from typing import NamedTuple

from dyadflow.errors import DyadflowError
from dyadflow.io.tables.rows import TABLE_SUFFIXES, is_workbook
from dyadflow.io.tracks.heads import head_of
from dyadflow.io.tracks.layout import SLEAP_SCORE, no_identities
from dyadflow.io.tracks.naming import sequence_folder, sequence_of, version_of

COLLECTIVE_ACTIVITY = re.compile(r"anno(\d+)\.mat", re.IGNORECASE)
HDF5_SUFFIXES = (".h5", ".hdf5", ".slp")
DETECTIONS = re.compile(r"(.*[-_.])?dets?", re.IGNORECASE)
BY_PRODUCTS = re.compile(r"CollectedData_.*|machinelabels.*|.*DLC_.*_skeleton")  # DeepLabCut's
FORMATS = (
    "dyadflow reads MOTChallenge text, SLEAP's .slp, .h5 and .csv, DeepLabCut's .h5 and .csv, and "
    "tables with the columns frame, person, x and y."
)


class Survey(NamedTuple):
    tracks: list[Path]
    """A workbook or an HDF5 file may still turn out to hold something else."""
    versions: list[Path]
    """Of those tracks, and not to be read."""
    others: list[Path]


def track_files(source: Path) -> list[Path]:
    """Return every file whose content matters. Their names matter too: they name the sequences."""
    tracks = survey(source).tracks
    beside = (find(path) for path in tracks for find in (sequence_info, class_names))
    return sorted({*tracks, *filter(None, beside)})


def is_tracks(path: Path) -> bool:
    """Tell whether a file looks like tracks, or a folder holds one that does."""
    files = _files_in(path) if path.is_dir() else [path]
    return any(
        COLLECTIVE_ACTIVITY.fullmatch(one.name) or _may_be_tracks(one, opens_workbooks=True)
        for one in files
    )


def survey(source: Path) -> Survey:
    if not source.exists():
        raise DyadflowError(f"{source} does not exist.")
    if not source.is_dir():
        return Survey([source], [], [])
    files = _files_in(source)
    if annotations := [path for path in files if COLLECTIVE_ACTIVITY.fullmatch(path.name)]:
        return Survey(annotations, [], sorted({*files} - {*annotations}))
    found = [path for path in files if _may_be_tracks(path)]
    detections = [path for path in found if _is_detections(path)]
    found = [one for one in found if one not in detections and not BY_PRODUCTS.fullmatch(one.stem)]
    if detections and not found:
        raise no_identities(detections[0], "its ids are -1")
    if not found:
        raise no_tracks(source)
    ranked = sorted(filter(_has_versions, found), key=lambda path: version_of(path)[1])
    best = {version_of(path)[0]: path for path in ranked}
    tracks = {*found} - {*ranked} | {*best.values()}
    beside = {find(path) for path in tracks for find in (sequence_info, class_names)}
    return Survey(sorted(tracks), sorted({*found} - tracks), sorted({*files} - {*found} - beside))


def no_tracks(source: Path) -> DyadflowError:
    return DyadflowError(f"{source} holds no tracks in a known format. {FORMATS}")


def sequence_info(path: Path) -> Path | None:
    """Return the seqinfo.ini of a MOTChallenge file, if it has one."""
    folders = path.parent / sequence_of(path), sequence_folder(_from_above(path))
    places = (folder / "seqinfo.ini" for folder in folders if _may_be_mot(path))
    return next((place for place in places if place.is_file()), None)


def class_names(path: Path) -> Path | None:
    """Return the list of classes that CVAT puts beside its gt.txt."""
    names = path.with_name("labels.txt")
    return names if path.name == "gt.txt" and names.is_file() else None


def _from_above(path: Path) -> Path:
    return path if path.parent.name else path.absolute()


def _may_be_mot(path: Path) -> bool:
    return path.suffix.lower() in (".txt", ".csv")


def _files_in(folder: Path) -> list[Path]:
    """Leave out what is hidden, and what Excel and macOS add."""
    return sorted(
        path
        for path in folder.rglob("*")
        if not any(
            one.startswith((".", "~$", "__MACOSX")) for one in path.relative_to(folder).parts
        )
        and path.is_file()
    )


def _may_be_tracks(path: Path, opens_workbooks: bool = False) -> bool:
    if path.suffix.lower() in HDF5_SUFFIXES or (is_workbook(path) and not opens_workbooks):
        return True
    try:
        return path.suffix.lower() in TABLE_SUFFIXES and head_of(path) is not None
    except DyadflowError:
        return False


def _is_detections(path: Path) -> bool:
    if not (_may_be_mot(path) and DETECTIONS.fullmatch(path.stem) and (head := head_of(path))):
        return False
    return head.kind == "mot" and all(row[1].startswith("-") for row in head.rows if row[1:])


def _has_versions(path: Path) -> bool:
    """Tell whether a file may be one of those that DeepLabCut or SLEAP write side by side."""
    if path.suffix.lower() == ".csv" and (head := head_of(path)):
        return head.kind == "deeplabcut" or SLEAP_SCORE in head.rows[0]
    return path.suffix.lower() in (".h5", ".hdf5")
