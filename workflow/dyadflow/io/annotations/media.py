"""Finds the videos that annotation files name, often by their paths on another computer."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

from dyadflow.errors import DyadflowError, listed
from dyadflow.io.tables.names import as_shown
from dyadflow.io.video.folders import FRAME_NAME, HIDDEN, MAYBE_MOVING, VIDEO_SUFFIXES

Index = dict[str, list[Path]]

MOST_DRIFT = 0.5  # seconds


class MediaFinder:
    """Looks where a path leads, then by name beside the file, and then in and below `folders`."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        if absent := [str(folder) for folder in folders if not folder.is_dir()]:
            raise DyadflowError(listed("There is no such folder of videos:", absent))
        self.missing: dict[str, None] = {}
        """A line about each video that was not found."""
        self._folders = folders
        self._listings: dict[Path, Index] = {}

    def find(self, source: Path, typed: Iterable[str]) -> dict[str, Path]:
        """Return the video for each path in the file `source`, or that path if there is none."""
        stated = {text: _as_stated(source.parent, text) for text in dict.fromkeys(typed)}
        found = {
            text: path if path.exists() else self._by_name(source, text, path.name)
            for text, path in stated.items()
        }
        # Of day1/cam.mp4 and day2/cam.mp4, only one is the file day1/cam.mp4.
        fits = {text: shared_tail(stated[text], path) for text, path in found.items() if path}
        best = {found[text]: fits[text] for text in sorted(fits, key=fits.__getitem__)}
        videos = {}
        for text, path in found.items():
            if path and fits[text] == best[path]:
                videos[text] = path.parent.resolve() / path.name
            else:
                videos[text] = stated[text]
                self.missing[f"{text} (in {source})"] = None
        return videos

    def find_namesake(self, source: Path, stem: str) -> Path:
        """Return the video of this name for a file that names none, or else that bare name."""
        if path := self._by_name(source, stem, stem):
            return path.parent.resolve() / path.name
        self.missing[f"a video called {stem} ({source} names none)"] = None
        return source.parent.resolve() / stem

    def list_missing(self) -> str:
        heading = (
            "These videos were not found. Put them beside the files that name them, or give the "
            "folder that holds them:"
        )
        return listed(heading, list(self.missing), most=len(self.missing))

    def _by_name(self, source: Path, text: str, name: str) -> Path | None:
        folder, typed = source.parent, Path(text.replace("\\", "/"))
        tails = (folder.joinpath(*typed.parts[cut:]) for cut in range(1, len(typed.parts)))
        if moved := next(filter(Path.exists, tails), None):  # along with its folders
            return moved
        if folder not in self._listings:
            self._listings[folder] = _index(folder.iterdir())
        paths = self._listings[folder].get(plain(name)) or self._index.get(plain(name), [])
        paths = [path for path in paths if _is_footage(path)]
        most = max((shared_tail(typed, path) for path in paths), default=0)
        best = {path.resolve(): path for path in paths if shared_tail(typed, path) == most}
        if len(best) > 1:
            heading = f"The video {text} of {source} may be any of these. Rename the others:"
            raise DyadflowError(listed(heading, sorted(map(str, best.values()))))
        return next(iter(best.values()), None)

    @cached_property
    def _index(self) -> Index:
        return _index(path for folder in self._folders for path in visible_below(folder))


def locate(folder: Path, typed: str) -> Path:
    """Return where a path in a table of this folder leads."""
    text = typed.replace("\\", "/")
    # macOS stores an accented letter as two characters, and most other systems as one. Windows
    # puts quotes around a path that is copied.
    spellings = text, normalize("NFC", text), normalize("NFD", text), as_shown(text).strip('"')
    return next(filter(Path.exists, (folder / one for one in spellings)), folder / text)


def path_from(folder: Path, video: Path) -> str:
    """Return how a file in `folder` names a video: so that the two can be moved together."""
    if _has_drive(video) and not video.exists():
        return video.as_posix()
    folder, video = folder.resolve(), video.parent.resolve() / video.name
    are_near = folder.parts[:2] == video.parts[:2]
    return (Path(os.path.relpath(video, folder)) if are_near else video).as_posix()


def visible_below(folder: Path) -> list[Path]:
    paths = sorted(folder.rglob("*"))
    return [p for p in paths if not any(map(HIDDEN.fullmatch, p.relative_to(folder).parts))]


def plain(name: str) -> str:
    """Return what stays of a file's name on any system."""
    return as_shown(name).casefold()


def video_stem(path: Path) -> str:
    return path.stem if path.suffix.lower() in VIDEO_SUFFIXES else path.name


def distinct_stems(videos: Sequence[Path]) -> list[str]:
    """Return a name for each video: its stem, with a number if an earlier one has that too."""
    names: dict[str, str] = {}
    for stem in map(video_stem, videos):
        options = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
        name = next(one for one in options if plain(one) not in names)
        names[plain(name)] = name
    return list(names.values())


def short_names(videos: Sequence[Path]) -> list[str]:
    """Return each video's path without the folders that all of them share."""
    parts = [video.absolute().parts for video in videos]
    folders = zip(*(own[:-1] for own in parts), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, folders)))
    return [Path(*own[shared:]).as_posix() for own in parts]


def shared_tail(one: Path, other: Path) -> int:
    """Return in how many names the two paths end alike."""
    names = zip(reversed(one.parts), reversed(other.parts), strict=False)
    return len(list(takewhile(lambda pair: plain(pair[0]) == plain(pair[1]), names)))


def video_seconds(path: Path, fps: float | None = None) -> float | None:
    """Return how long a video says that it lasts, if it is there and does say so."""
    if not path.exists():
        return None
    # Planning a run does without these imports, and that of pictures would bring in numpy.
    if path.is_dir() or path.suffix.lower() in MAYBE_MOVING:
        from dyadflow.io.video.playback import declared_seconds

        return declared_seconds(path, fps) or None
    from dyadflow.io.video.containers import opened

    with opened(path) as container:
        return container.seconds or None


def video_rate(path: Path) -> float:
    """Return the frames a second that a video file states, or else 0."""
    if not path.is_file():
        return 0.0
    from dyadflow.io.video.containers import opened  # slow to import

    with opened(path) as container:
        return round(float(container.stream.average_rate or 0), 3)


def even_rate(path: Path) -> float:
    """Return the same, or refuse a video whose frames' numbers do not tell their times."""
    if not (rate := video_rate(path)) or path.suffix.lower() in MAYBE_MOVING:
        return rate
    from dyadflow.io.video.containers import opened  # slow to import
    from dyadflow.io.video.packets import Packets

    with opened(path) as container:
        times = sorted(packet.seconds for packet in Packets(container, rate).since(0))
    if (
        drift := max((abs(time - n / rate) for n, time in enumerate(times)), default=0)
    ) > MOST_DRIFT:
        raise DyadflowError(
            f"The frames of {path} are unevenly spaced, so tracks that count them would be up to "
            f"{drift:.1f} s off. Convert it to a constant rate, as with ffmpeg -fps_mode cfr, and "
            "track that."
        )
    return rate


def _as_stated(folder: Path, text: str) -> Path:
    path, typed = locate(folder.resolve(), text), Path(text.replace("\\", "/"))
    if path.exists():
        return path
    return typed if _has_drive(typed) else Path(os.path.normpath(path))


def _is_footage(path: Path) -> bool:
    """Tell a folder of frames from any other folder that has a video's name."""
    return not path.is_dir() or any(FRAME_NAME.fullmatch(one.name) for one in path.iterdir())


def _has_drive(path: Path) -> bool:
    return bool(PureWindowsPath(path).drive)


def _index(paths: Iterable[Path]) -> Index:
    """List each path under its name, and each video under its stem too."""
    index: Index = {}
    for path in paths:
        for name in {path.name, video_stem(path)}:
            index.setdefault(plain(name), []).append(path)
    return index
