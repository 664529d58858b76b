"""`dyadflow scan`: recordings to a table of their events."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.markup import escape

from dyadflow.cli.arguments import (
    PAIR_SETTINGS,
    add_excerpt,
    add_ignore,
    add_model,
    add_tracks,
    excerpt_of,
    ignoring,
    number_between,
    time_argument,
    without_none,
)
from dyadflow.cli.scan_files import ScanFiles
from dyadflow.cli.screen import print_table, progress_bar
from dyadflow.core.events import EventRules, Total, totals
from dyadflow.core.excerpts import Excerpt, Footage
from dyadflow.core.features import Shares
from dyadflow.core.recordings import Recording
from dyadflow.core.times import format_time
from dyadflow.errors import DyadflowError
from dyadflow.inference.batches import (
    Scanned,
    for_tracks,
    load_scanner,
    named,
    prepared,
    refusal,
    scan_recording,
)
from dyadflow.inference.scanner import Scanner
from dyadflow.io.annotations.event_tables import SCAN_COLUMNS


def add_arguments(command: ArgumentParser) -> None:
    add_model(command)
    inputs = (
        "videos, folders of videos, or folders of numbered frames; or tracks, for a model of those"
    )
    command.add_argument("inputs", type=Path, nargs="+", metavar="INPUT", help=inputs)
    command.add_argument(
        "--output",
        type=Path,
        metavar="FILE",
        help="a .csv, .eaf or .boris file for the events. Totals, a timeline and subtitles are "
        "written beside it (default: only the screen)",
    )
    command.add_argument(
        "--background",
        action="append",
        metavar="LABEL",
        help="a training label that stands for no interaction; may be repeated. '' means that "
        "there is none (default: the model's own, such as a label called none)",
    )
    command.add_argument(
        "--threshold",
        type=number_between(0, 1),
        metavar="SCORE",
        help="the least score of an event, from 0 to 1 (default: 0.5)",
    )
    command.add_argument(
        "--min-duration",
        type=time_argument,
        metavar="TIME",
        help="the shortest event (default: 1 second for a model of clips, or else the model's own)",
    )
    add_excerpt(command, "a raw stream, pictures or tracked people")
    add_ignore(command)
    add_tracks(command).add_argument(
        "--people",
        type=Path,
        action="append",
        metavar="PATH",
        help="the videos' tracks, as a file or a folder; may be repeated",
    )


def scan(
    path: Path,
    inputs: Sequence[Path],
    output: Path | None,
    background: list[str] | None,
    threshold: float | None,
    min_duration: float | None,
    ignore: list[Shares] | None,
    network: str | None,
    people: list[Path] | None = None,
    **part: Any,
) -> None:
    model: Any = ignoring(load_scanner(path, network), ignore)
    settings = without_none(**{key: part.pop(key, None) for key in PAIR_SETTINGS})
    if people or model.input == "tracked recordings":
        model = for_tracks(model).with_settings(**settings, **without_none(fps=part.get("fps")))
    elif settings:
        raise DyadflowError(
            f"{path} is a model of video alone, which takes no settings for tracks."
        )
    faults, notes, excerpt = list[str](), list[str](), excerpt_of(**part)
    with prepared(model, inputs, people or (), faults, notes) as (model, videos):
        files = ScanFiles(output, videos, [path, *inputs, *(people or ())]) if output else None
        rules = without_none(threshold=threshold, min_duration=min_duration)
        _scan(model, videos, excerpt, files, background, rules, faults, notes)


def _scan(
    model: Scanner,
    videos: Sequence[Path],
    excerpt: Excerpt,
    files: ScanFiles | None,
    background: list[str] | None,
    limits: dict[str, Any],
    faults: list[str],
    notes: list[str],
) -> None:
    passed_over = model.background_labels(background and [label for label in background if label])
    rules = EventRules(**limits, background=passed_over)
    done: list[Scanned] = []
    for number, video in enumerate(videos, start=1):
        title = f"{number} of {len(videos)}: {video}" if len(videos) > 1 else ""
        try:
            done.append(_with_progress(model, Footage(video, excerpt), rules, title))
        except DyadflowError as fault:
            faults.append(named(video, fault))
            continue
        if files:
            files.update(done)
        _print_recording(done[-1].recording, title, with_events=not files)

    closing = []
    if done and passed_over and background is None:
        taken = ", ".join(passed_over)
        closing += [f"Taken for no interaction: {taken}. --background changes that."]
    if done and files:
        closing += [files.finish(done, excerpt.start)]
    if closing := [*closing, *notes, *(note for one in done for note in one.notes)]:
        print(*closing, sep="\n\n", flush=True)
    if faults:
        raise refusal(faults, left_out=bool(done))


def _with_progress(model: Scanner, video: Footage, rules: EventRules, title: str) -> Scanned:
    excerpt = video.excerpt
    with progress_bar() as bar:
        length = min(model.seconds_of(video), excerpt.end) - excerpt.start
        task = bar.add_task(escape(title), total=length if length > 0 else None)
        return scan_recording(
            model, video, rules, lambda seconds: bar.update(task, completed=seconds - excerpt.start)
        )


def _print_recording(recording: Recording, title: str, with_events: bool) -> None:
    if title:
        print(title)
    if with_events and recording.events:
        who = ("actor", "recipient") if recording.events[0].actor else ()
        rows = (
            (
                format_time(e.start),
                format_time(e.end),
                e.label,
                f"{e.score:.2f}",
                *map(str, e.box or "----"),
                *(e.actor, e.recipient)[: len(who)],
            )
            for e in recording.events
        )
        print_table(("start", "end", "label", *SCAN_COLUMNS, *who), rows, left=[2])
        print()
    lines = (
        (label, str(events), f"{seconds:.1f}", "-" if first is None else format_time(first))
        for label, events, seconds, first in totals(recording.events, sorted(recording.labels))
    )
    print_table(Total._fields, lines, left=[0])
    print(flush=True)  # Ctrl-C ends the process with no flush
