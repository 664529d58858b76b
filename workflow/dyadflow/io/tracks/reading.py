"""A file or a folder of tracks in any format, as detections."""

import pickle
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import h5py

from dyadflow.core.people import Detections
from dyadflow.errors import DyadflowError
from dyadflow.io.tables.names import folded
from dyadflow.io.tracks import deeplabcut, sleap
from dyadflow.io.tracks.files import HDF5_SUFFIXES, no_tracks, survey
from dyadflow.io.tracks.heads import head_of
from dyadflow.io.tracks.mot import read_mot
from dyadflow.io.tracks.naming import sequence_of
from dyadflow.io.tracks.pandas_hdf5 import stored_frame
from dyadflow.io.tracks.tables import read_table_of_people

TEXT_READERS = {
    "table": read_table_of_people,
    "mot": read_mot,
    "deeplabcut": deeplabcut.read_deeplabcut_csv,
}
DAMAGE = (OSError, KeyError, IndexError, TypeError, ValueError, EOFError, pickle.UnpicklingError)
MOST_NAMED = 8


class _NoTracksError(Exception):
    """A file holds something else."""


def read_detections(source: Path, notes: list[str]) -> Iterator[Detections]:
    """Yield the rows in parts of one sequence each. `notes` is complete once they all are read."""
    tracks, versions, others = survey(source)
    files: dict[str, Path] = {}
    for path in sorted(tracks, key=_is_slp):  # so that its exports are known by then
        try:
            for rows in _read(path, notes):
                first = files.setdefault(folded(rows.sequence), path)
                if first == path:
                    yield rows
                elif _is_export(first, of=path):
                    versions += [] if path in versions else [path]
                else:
                    raise DyadflowError(
                        f"{first} and {path} both hold tracks of sequence {rows.sequence}. "
                        "Keep one of them in the folder, or rename the sequence in one."
                    )
        except _NoTracksError:
            others.append(path)
    if set(tracks) <= set(others):
        raise no_tracks(source)
    if versions:
        notes.append(f"Another version is read in place of {_named(source, versions)}.")
    if others:
        notes.append(f"These files of {source} are not read as tracks: {_named(source, others)}.")


def _read(path: Path, notes: list[str]) -> Iterator[Detections]:
    if path.suffix.lower() not in HDF5_SUFFIXES:
        if not (head := head_of(path)):
            raise _NoTracksError
        yield from TEXT_READERS[head.kind](path, head, notes)
        return
    try:
        if _is_slp(path):
            yield from sleap.read_slp(path, notes)
            return
        with h5py.File(path, "r", locking=False) as file:
            if sleap.is_analysis(file):
                yield from sleap.read_analysis(path, file)
            elif (frame := stored_frame(file)) and deeplabcut.is_deeplabcut(frame):
                yield from deeplabcut.read_deeplabcut_hdf5(path, frame, notes)
            else:
                raise _NoTracksError
    except DAMAGE as error:
        raise DyadflowError(f"{path} cannot be read as SLEAP's or DeepLabCut's: {error}") from None


def _is_slp(path: Path) -> bool:
    return path.suffix.lower() == ".slp"


def _is_export(path: Path, of: Path) -> bool:
    is_alike = path.name.startswith(of.stem + ".") or sequence_of(path) == sequence_of(of)
    return _is_slp(of) and not _is_slp(path) and is_alike


def _named(folder: Path, paths: Sequence[Path]) -> str:
    """Name the rarer kinds first, so that a thousand images do not hide one table."""
    kinds = Counter(path.suffix for path in paths)
    paths = sorted(paths, key=lambda path: (kinds[path.suffix], path))
    names = ", ".join(path.relative_to(folder).as_posix() for path in paths[:MOST_NAMED])
    return names + (f" and {len(paths) - MOST_NAMED:,} more" if paths[MOST_NAMED:] else "")
