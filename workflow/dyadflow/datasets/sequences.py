"""The sequences in a tracker's files, and which recording each belongs to."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from dyadflow.core.sequences import USUAL_FPS, Clock, Stated, Tracked
from dyadflow.core.spans import Span
from dyadflow.core.times import format_time
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.codings import first_few
from dyadflow.io.annotations.media import plain, video_rate, video_stem
from dyadflow.io.video.folders import VIDEO_SUFFIXES

if TYPE_CHECKING:
    from dyadflow.core.arrays import Ints

SLACK = 2.0  # seconds, by which tracks may start later or end otherwise than their video


def list_sequences(source: Path) -> list[Tracked]:
    """Go through the files once, and return their sequences by name."""
    from dyadflow.datasets.people import find_detections  # planning does without numpy

    stated: dict[str, Stated] = {}
    people: dict[str, dict[str, range]] = {}
    for rows in find_detections(source, []):
        stated.setdefault(rows.sequence, rows.stated)
        extend(people.setdefault(rows.sequence, {}), rows.names, rows.person, rows.frame)
    return [Tracked(name, stated[name], own) for name, own in sorted(people.items()) if own]


def extend(seen: dict[str, range], names: Sequence[str], person: "Ints", frame: "Ints") -> None:
    """Widen each person's range of frames to hold these rows."""
    import numpy as np

    order = np.argsort(person, kind="stable")
    who, heads = np.unique(person[order], return_index=True)
    ends = (one.reduceat(frame[order], heads).tolist() for one in (np.minimum, np.maximum))
    for index, first, last in zip(who.tolist(), *ends, strict=True):
        so_far = seen.get(names[index], range(first, last + 1))
        seen[names[index]] = range(min(so_far.start, first), max(so_far.stop, last + 1))


def with_videos(sequences: Iterable[Tracked]) -> list[Tracked]:
    """Give each the video of its name that lies beside its file, unless that file names one."""

    @cache
    def videos_in(folder: Path) -> dict[str, str]:
        files = (one for one in sorted(folder.iterdir()) if one.suffix.lower() in VIDEO_SUFFIXES)
        return {plain(one.stem): one.name for one in files}

    def with_video(one: Tracked) -> Tracked:
        video = one.stated.video or videos_in(one.stated.file.parent).get(plain(one.name), "")
        return one._replace(stated=one.stated._replace(video=video))

    return list(map(with_video, sequences))


def sequences_of(videos: Sequence[Path], sequences: Iterable[Tracked]) -> dict[Path, Tracked]:
    """Return the sequence of each video that has one. A lone one of each go together."""
    sequences = list(sequences)
    if len(videos) == len(sequences) == 1:
        return {videos[0]: sequences[0]}
    by_name = {plain(video_stem(Path(one.stated.video))): one for one in sequences}
    by_name |= {plain(one.name.strip("/")): one for one in sequences}
    found = {}
    for video in videos:
        # A sequence's name may hold slashes, and its tracks may lie in a folder like the video's.
        tails = (video.parts[first:-1] for first in range(len(video.parts)))
        names = ("/".join([*own, end]) for own in tails for end in (video.name, video_stem(video)))
        if name := next((one for one in map(plain, names) if one in by_name), None):
            found[video] = by_name[name]
    owners: dict[str, Path] = {}
    for video, one in found.items():
        if (other := owners.setdefault(one.name, video)) != video:
            raise DyadflowError(
                f"The tracks of {one.name} may be those of {other} or of {video}. Give each video "
                "and its tracks a name of their own."
            )
    return found


def no_tracks(video: Path, sequences: Iterable[Tracked]) -> DyadflowError:
    names = first_few([one.name for one in sequences])
    return DyadflowError(f"{video} has no tracks of its name. The sequences are {names}.")


def clock_of(
    tracked: Tracked,
    video: Path,
    given: float | None,
    usual: float = USUAL_FPS,
    rate_of: Callable[[Path], float] = video_rate,
) -> tuple[Clock, bool]:
    """Return its clock, and whether the rate is only assumed.

    The rate is the one `given`, or else that of its file or of its video.
    """
    is_video = video.suffix.lower() in VIDEO_SUFFIXES
    fps = given or tracked.stated.fps or (is_video and rate_of(video))
    return tracked.clock(fps or usual), not fps


def on_assumed_rate(clocks: Mapping[str, Clock], setting: str) -> list[str]:
    return [
        f"No frame rate is known for the tracks of {first_few(list(clocks))}, so it is taken to be "
        f"{clock.fps:g} a second. If that is wrong, give {setting}."
        for clock in list(clocks.values())[:1]
    ]


def tracked_time(tracked: Tracked, clock: Clock, video: Path, seconds: float | None) -> Span:
    """Return the time that the tracks tell of. Refuse them if they outlast their video."""
    if tracked.frames.start < 0:
        raise DyadflowError(
            f"The frames of {tracked.name} start at {tracked.frames.start}, so they have no times. "
            "Count them from the start of their video."
        )
    start, end = clock.span(tracked.frames)
    if seconds and end > 1.02 * seconds + SLACK:
        raise DyadflowError(
            f"At {clock.fps:g} frames a second, the tracks of {tracked.name} go on until "
            f"{format_time(end)}, but {video} ends at {format_time(seconds)}. Check the rate, and "
            "that their frames are counted from the start of this video."
        )
    return start * (start > SLACK), seconds if seconds and seconds < end + SLACK else end
