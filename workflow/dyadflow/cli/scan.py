"""`dyadflow scan`: recordings to a table of their events."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.markup import escape

from dyadflow.cli.arguments import (
    add_excerpt,
    add_ignore,
    add_model,
    excerpt_of,
    ignoring,
    number_between,
    time_argument,
    without_none,
)
from dyadflow.cli.scan_files import ScanFiles
from dyadflow.cli.screen import print_table, progress_bar
from dyadflow.core.events import EventRules, Total, totals
from dyadflow.core.excerpts import Footage
from dyadflow.core.features import Shares
from dyadflow.core.recordings import Recording
from dyadflow.core.times import format_time
from dyadflow.errors import DyadflowError
from dyadflow.inference.batches import (
    Scanned,
    load_scanner,
    named,
    recordings_in,
    refusal,
    scan_recording,
)
from dyadflow.inference.scanner import Scanner
from dyadflow.io.annotations.event_tables import SCAN_COLUMNS
from dyadflow.io.video.playback import declared_seconds


def add_arguments(command: ArgumentParser) -> None:
    add_model(command)
    inputs = "videos, folders of videos, or folders of numbered frames"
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
    add_excerpt(command)
    add_ignore(command)


def scan(
    path: Path,
    inputs: Sequence[Path],
    output: Path | None,
    background: list[str] | None,
    threshold: float | None,
    min_duration: float | None,
    ignore: list[Shares] | None,
    network: str | None,
    **part: Any,
) -> None:
    faults: list[str] = []
    if not (videos := recordings_in(inputs, faults)):
        raise refusal(faults)
    files = ScanFiles(output, videos, path) if output else None
    model, excerpt = ignoring(load_scanner(path, network), ignore), excerpt_of(**part)
    passed_over = model.background_labels(background and [label for label in background if label])
    rules = EventRules(
        **without_none(threshold=threshold, min_duration=min_duration), background=passed_over
    )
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
    if closing := closing + [note for one in done for note in one.notes]:
        print(*closing, sep="\n\n", flush=True)
    if faults:
        raise refusal(faults, left_out=bool(done))


def _with_progress(model: Scanner, video: Footage, rules: EventRules, title: str) -> Scanned:
    path, excerpt = video
    with progress_bar() as bar:
        length = min(declared_seconds(path, excerpt.fps), excerpt.end) - excerpt.start
        task = bar.add_task(escape(title), total=length if length > 0 else None)
        return scan_recording(
            model, video, rules, lambda seconds: bar.update(task, completed=seconds - excerpt.start)
        )


def _print_recording(recording: Recording, title: str, with_events: bool) -> None:
    if title:
        print(title)
    if with_events and recording.events:
        rows = (
            (
                format_time(e.start),
                format_time(e.end),
                e.label,
                f"{e.score:.2f}",
                *map(str, e.box or "----"),
            )
            for e in recording.events
        )
        print_table(("start", "end", "label", *SCAN_COLUMNS), rows, left=[2])
        print()
    lines = (
        (label, str(events), f"{seconds:.1f}", "-" if first is None else format_time(first))
        for label, events, seconds, first in totals(recording.events, sorted(recording.labels))
    )
    print_table(Total._fields, lines, left=[0])
    print(flush=True)  # Ctrl-C ends the process with no flush
