"""Scan several recordings with either kind of model, and keep what is found as `Recording`s."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from dyadflow.config.parameters import VideoParameters
from dyadflow.core.events import BY_TIME, EventRules
from dyadflow.core.excerpts import Footage, Gap, between_gaps
from dyadflow.core.recordings import Recording
from dyadflow.core.times import PAUSE
from dyadflow.errors import DyadflowError, listed
from dyadflow.inference.models import load
from dyadflow.inference.scanner import Scanner, not_watched
from dyadflow.inference.scanning import Scan
from dyadflow.inference.videos import videos_in
from dyadflow.io.video.folders import VIDEO_SUFFIXES


class Scanned(NamedTuple):
    recording: Recording
    gaps: list[Gap]
    notes: list[str]
    """What the user should know about it. Each names the recording."""


def load_scanner(path: Path, network: str | None = None) -> Scanner:
    return as_scanner(load(path), str(path), network)


def as_scanner(model: Any, name: str, network: str | None = None) -> Scanner:
    """`network` says where the model's network is. That is checked now, before any recording."""
    if getattr(model, "input", None) == "people":
        from dyadflow.inference.tracked import TrackedModel  # slow to import

        model = TrackedModel(VideoParameters(), model)
    if not isinstance(model, Scanner):
        raise DyadflowError(f"{name} is neither a model nor the path of one.")
    scanner = model.with_network(network) if network else model
    _ = scanner.network
    return scanner


def recordings_in(inputs: Iterable[Path], faults: list[str]) -> list[Path]:
    """Return each video once. Why an input gives none is added to `faults`."""
    videos: dict[Path, Path] = {}
    for path in inputs:
        try:
            for video in videos_in([path]):
                videos.setdefault(video.resolve(), video)
        except DyadflowError as fault:
            faults.append(str(fault))
    return list(videos.values())


def for_tracks(model: Scanner) -> Any:
    """Return a model that takes tracks. One of video alone then looks at each pair by itself."""
    from dyadflow.inference.pair_by_pair import PairByPair  # slow to import

    return model if model.input == "tracked recordings" else PairByPair(model)


@contextmanager
def prepared(
    model: Scanner,
    inputs: Sequence[Path],
    people: Sequence[Path],
    faults: list[str],
    notes: list[str],
) -> Iterator[tuple[Scanner, list[Path]]]:
    """Give the model with any tracks that it needs, and the recordings that it is to go through.

    A model of tracks alone takes those as its `inputs` too.
    """
    model = for_tracks(model) if people else model
    tracked: Any = model if model.input == "tracked recordings" else None
    if tracked and not (people or tracked.motion):
        if videos := [path for path in inputs if path.suffix.lower() in VIDEO_SUFFIXES]:
            raise DyadflowError(
                f"This is a model of tracks. Give those of {videos[0]} as --people."
            )
        with tracked.on_tracks(inputs, (), notes) as scanner:
            yield scanner, list(scanner.sequences)
        return
    if not (videos := recordings_in(inputs, faults)):
        raise refusal(faults)
    if tracked and not people:
        raise DyadflowError("This model has learned from video with tracks. Give --people PATH.")
    with tracked.on_tracks(people, videos, notes) if tracked else nullcontext(model) as scanner:
        yield scanner, videos


def named(video: Path, fault: DyadflowError) -> str:
    """Return the fault's message, so that it says which recording is meant."""
    return str(fault) if str(video) in str(fault) else f"{video}: {fault}"


def refusal(faults: Sequence[str], left_out: bool = False) -> DyadflowError:
    """Return the error for all that could not be scanned. `left_out` says that the rest was."""
    if len(faults) == 1 and not left_out:
        return DyadflowError(faults[0])
    heading = "These were left out:" if left_out else "No recording could be scanned."
    return DyadflowError(listed(heading, faults, most=len(faults)))


def sought_labels(model: Scanner, rules: EventRules) -> list[str]:
    background = model.background_labels(rules.background)
    return [label for label in model.labels if label not in background]


def scan_recording(
    model: Scanner,
    video: Footage,
    rules: EventRules,
    on_progress: Callable[[float], object] = lambda seconds: None,
) -> Scanned:
    reached = video.excerpt.start

    def advance(seconds: float) -> None:
        nonlocal reached
        reached = max(reached, seconds)
        on_progress(seconds)

    scan = model.watch(video.path, video.excerpt, rules, advance)
    scan = _with_closed_gaps(video, scan, declared := model.seconds_of(video))
    notes = [not_watched(video.path, scan.gaps)] if scan.gaps else []
    notes += [f"{video.path}: {scan.note}"] if scan.note else []
    recording = recording_of(video, scan, sought_labels(model, rules), reached, declared)
    return Scanned(recording, scan.gaps, notes)


def recording_of(
    video: Footage, scan: Scan, labels: Iterable[str], reached: float, declared: float
) -> Recording:
    """Return the recording with the events that were found, and the time that was watched.

    `reached` is the time of the last frame that the scan saw. `declared` is the stated length.
    """
    (path, excerpt), scan = video, _with_closed_gaps(video, scan, declared)
    end = max([reached, *(one.end for one in scan.events), *(gap.end for gap in scan.gaps)])
    # The last frame lasts a while too. But a header may be wrong, or state no length.
    if 0 < (planned := min(declared or inf, excerpt.end)) - end <= PAUSE:
        end = planned
    end = min(end, excerpt.end)
    return Recording(
        path,
        fps=excerpt.fps,
        events=tuple(sorted(scan.events, key=BY_TIME)),
        ethogram=frozenset(labels),
        watched=tuple(between_gaps(scan.gaps, excerpt.start, end)),
        duration=end if end < excerpt.end else max(declared, end) if declared else None,
        curves=scan.curves,
    )


def _with_closed_gaps(video: Footage, scan: Scan, declared: float) -> Scan:
    """A gap from which a scan never came back lasts until the recording's stated end."""
    last = min(declared, video.excerpt.end)
    gaps = [gap._replace(end=max(last, gap.start)) if gap.end == inf else gap for gap in scan.gaps]
    return scan._replace(gaps=gaps)
