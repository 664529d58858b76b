"""Reads and writes annotated recordings, in whichever format a file has."""

from collections.abc import Callable, Collection, Iterable, Sequence
from os import PathLike
from pathlib import Path

from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import as_trained
from dyadflow.core.spans import within
from dyadflow.core.times import format_time
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations import event_tables
from dyadflow.io.annotations.boris import exports as boris_exports
from dyadflow.io.annotations.boris.projects import read_project
from dyadflow.io.annotations.boris.writing import write_project
from dyadflow.io.annotations.checksums import is_as_written
from dyadflow.io.annotations.codings import Choice, Coding, Reading, first_few
from dyadflow.io.annotations.elan import exports as elan_exports
from dyadflow.io.annotations.elan.documents import read_document
from dyadflow.io.annotations.elan.writing import write_document
from dyadflow.io.annotations.media import MediaFinder, distinct_stems, visible_below
from dyadflow.io.annotations.merging import merged
from dyadflow.io.tables.names import column_name
from dyadflow.io.tables.rows import LATEST_HEADER_ROW, TABLE_SUFFIXES, read_grids

Reader = Callable[[Path, Reading], list[Coding]]
Paths = str | PathLike[str] | Iterable[str | PathLike[str]]

WRITTEN_SUFFIXES = (".csv", ".eaf", ".boris")
BY_SUFFIX: dict[str, Reader] = {".boris": read_project, ".eaf": read_document}
BY_HEADER = (
    (event_tables.is_header, event_tables.read_event_table),
    (boris_exports.is_header, boris_exports.read_export),
    (elan_exports.is_header, elan_exports.read_export),
)
BY_ROWS = (
    (boris_exports.is_headless, boris_exports.read_headless_export),
    (elan_exports.is_headless, elan_exports.read_export),
)
FORMATS = (
    "An events table has a header row with the columns path, start, end and label. BORIS projects "
    "and their tabular and aggregated exports are read too, and so are ELAN's .eaf files and its "
    "tab-delimited text with tier names, begin times and end times."
)


def read_recordings(
    sources: Paths,
    media_folders: Paths = (),
    labels: Collection[str] | None = None,
    tiers: Collection[str] | None = None,
    need_media: bool = True,
    *,
    observations: Collection[str] | None = None,
    player: int = 1,
    notes: list[str] | None = None,
) -> list[Recording]:
    """Read a file, a folder of files, or a list of either, in which later ones correct earlier.

    Each recording comes once, with its events in order. `tiers` and `observations` may be patterns
    such as `*-Ann`. What was assumed or left out is added to `notes`.
    """
    choice, notes = Choice(labels, tiers, observations, player), [] if notes is None else notes
    codings = read_codings(sources, media_folders, choice, need_media, notes)
    choice.refuse_unknown_labels()
    if not (recordings := merged(codings, notes)):
        names = ", ".join(map(str, as_paths(sources)))
        raise DyadflowError(" ".join([f"There is no recording in {names}.", *notes]))
    if unseen := [
        f"{event.label!r} at {format_time(event.start)} in {one.path.name}"
        for one in map(as_trained, recordings)
        for event in one.events
        if not within(one.watched_spans, event.start, event.end)
    ]:
        notes.append(f"These events lie outside the watched time: {first_few(unseen)}.")
    return recordings


def read_codings(
    sources: Paths, media_folders: Paths, choice: Choice, need_media: bool, notes: list[str]
) -> list[list[Coding]]:
    """Return the codings of each source, or refuse them with the faults of all their files."""
    paths = as_paths(sources)
    folders = [*as_paths(media_folders), *filter(Path.is_dir, paths)]
    reading = Reading(choice, MediaFinder(folders), notes)
    faults: list[str] = []
    codings = [_read_source(path, reading, faults) for path in paths]
    if need_media and reading.media.missing:
        faults.append(reading.media.list_missing())
    if faults:
        raise DyadflowError("\n".join(faults))
    choice.refuse_unknown_parts()
    return codings


def write_recordings(
    path: Path, recordings: Sequence[Recording], columns: Collection[str] = ()
) -> list[Path]:
    """Write the format that the suffix names, and return the files that were written.

    A table has the optional `columns` even if no row needs them.
    """
    files = files_written(path, [recording.path for recording in recordings])
    if path.suffix.lower() == ".eaf":
        for file, recording in zip(files, recordings, strict=True):
            write_document(file, recording)
    elif path.suffix.lower() == ".boris":
        write_project(path, recordings)
    else:
        event_tables.write_event_table(path, recordings, columns)
    return files


def files_written(path: Path, videos: Sequence[Path]) -> list[Path]:
    """An .eaf file holds one recording, so several go to files such as `found.day1.eaf`."""
    if path.suffix.lower() not in WRITTEN_SUFFIXES:
        raise DyadflowError(f"{path} will not be written: name a .csv, .eaf or .boris file.")
    if path.suffix.lower() != ".eaf" or len(videos) == 1:
        return [path]
    return [path.with_stem(f"{path.stem}.{name}") for name in distinct_stems(videos)]


def is_coded(path: Path) -> bool:
    """Tell whether the file is there and may hold a person's work, as opposed to a scan's."""
    if not (path.is_file() and path.stat().st_size):
        return False
    if path.suffix.lower() in BY_SUFFIX:
        return not is_as_written(path)
    with path.open(encoding="utf-8", errors="replace") as file:
        header = file.readline().strip().split(",")
    is_reviewed = not set(event_tables.REVIEW_COLUMNS).isdisjoint(header)
    is_of_scan = set(event_tables.SCAN_COLUMNS) <= set(header) and not is_reviewed
    return not is_of_scan and reader_of(path) is not None


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))


def annotation_files(source: Path) -> list[Path]:
    """Return the file if it is named like one of events, or the folder's files that hold some."""
    if source.is_dir():
        return list(filter(reader_of, _files_in(source)))
    return [source] if source.suffix.lower() in {*BY_SUFFIX, *TABLE_SUFFIXES} else []


def _files_in(folder: Path) -> list[Path]:
    return [
        path
        for path in visible_below(folder)
        if path.suffix.lower() in {*BY_SUFFIX, *TABLE_SUFFIXES} and path.is_file()
        if not path.name.startswith("~$")  # Excel's mark on a workbook that is open
    ]


def _read_source(source: Path, reading: Reading, faults: list[str]) -> list[Coding]:
    if not source.exists():
        faults.append(f"There is no file or folder {source}.")
        return []
    files = _files_in(source) if source.is_dir() else [source]
    codings, unknown = [], []
    for path in files:
        try:
            if reader := reader_of(path):
                codings += reader(path, reading)
            else:
                unknown.append(str(path))
        except DyadflowError as fault:
            faults.append(str(fault))
    if len(unknown) == len(files):
        faults.append(f"{source} holds no events in a form that dyadflow reads. {FORMATS}")
    else:
        for name in unknown:
            reading.remark("These hold no events in a known form, and are not used", name)
    return codings


def reader_of(path: Path) -> Reader | None:
    if path.suffix.lower() not in TABLE_SUFFIXES:
        return BY_SUFFIX.get(path.suffix.lower())
    grids = list(read_grids(path, LATEST_HEADER_ROW))
    rows = (list(map(column_name, cells)) for grid in grids for cells in grid if len(cells) > 1)
    by_header = (reader for names in rows for fits, reader in BY_HEADER if fits(names))
    by_rows = (reader for grid in grids for fits, reader in BY_ROWS if fits(grid))
    return next(by_header, None) or next(by_rows, None)
