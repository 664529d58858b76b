"""`dyadflow scan`: a long recording to a timeline of interactions."""

from pathlib import Path
from typing import Any

from dyadflow.cli.common import (
    check_outputs,
    excerpt_of,
    given,
    print_table,
    progress_bar,
    video_model,
)
from dyadflow.event_rules import EventRules
from dyadflow.excerpt import Box, clock
from dyadflow.method.scanning.events import Total, totals
from dyadflow.storage.decoding import declared_seconds
from dyadflow.storage.subtitles import write_subtitles
from dyadflow.storage.tables import write_csv

COLUMNS = ("start", "end", "label", "score", *Box._fields)


def scan(
    path: Path,
    video: Path,
    output: Path | None,
    background: list[str] | None,
    threshold: float | None,
    min_duration: float | None,
    **part: Any,
) -> None:
    check_outputs([output], ".csv", [path, video])
    model, excerpt = video_model(path), excerpt_of(**part)
    rules = EventRules(
        **given(threshold=threshold, min_duration=min_duration, background=background)
    )
    reached = excerpt.start
    with progress_bar() as bar:
        length = min(declared_seconds(video, excerpt.fps), excerpt.end) - excerpt.start
        task = bar.add_task("", total=length if length > 0 else None)

        def on_progress(seconds: float) -> None:
            nonlocal reached
            reached = seconds
            bar.update(task, completed=seconds - excerpt.start)

        events = model.scan(video, excerpt, rules, on_progress)

    labels = [label for label in model.classifier.labels if label not in rules.background]
    sums = totals(events, labels)
    if output:
        from dyadflow.pictures.timeline import plot_timeline  # slow to import

        rows = [
            (round(e.start, 3), round(e.end, 3), e.label, round(e.score, 6), *e.box) for e in events
        ]
        write_csv(output, COLUMNS, rows)
        beside = [
            output.with_suffix(end) for end in (".totals.csv", ".timeline.png", ".events.vtt")
        ]
        write_csv(beside[0], Total._fields, sums)
        plot_timeline(beside[1], events, sums, (excerpt.start, reached), video.name)
        write_subtitles(beside[2], events)
    elif events:
        shown = (
            (clock(e.start), clock(e.end), e.label, f"{e.score:.2f}", *map(str, e.box))
            for e in events
        )
        print_table(COLUMNS, shown, left=[2])
        print()
    lines = (
        (
            one.label,
            str(one.events),
            f"{one.seconds:.1f}",
            "-" if one.first is None else clock(one.first),
        )
        for one in sums
    )
    print_table(Total._fields, lines, left=[0])
    if output:
        print(f"\nWrote {output}, and beside it {', '.join(one.name for one in beside)}.")
