"""The events of one recording or several, with a row for each label."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MultipleLocator

from dyadflow.core.events import Event, Total
from dyadflow.core.excerpts import Gap
from dyadflow.core.recordings import Recording
from dyadflow.core.roles import who
from dyadflow.core.spans import outside
from dyadflow.core.times import format_time
from dyadflow.io.annotations.details import lanes
from dyadflow.io.annotations.media import short_names
from dyadflow.viz.style import colour, save

TICKS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400)  # seconds
MOST_TICKS = 10
MOST_LANES = 3  # in a label's row, for events of different people at once
LETTERS_ACROSS = 120  # of the people's names fill the time axis
UNWATCHED: dict[str, Any] = {
    "facecolor": "#eef1f4",
    "edgecolor": "#9aa5b1",
    "hatch": "///",
    "linewidth": 0.6,
}

NAMES: dict[str, Any] = {"size": 7, "ha": "center", "va": "center_baseline", "parse_math": False}


def plot_timeline(
    path: Path,
    events: Sequence[Event],
    sums: Sequence[Total],
    span: tuple[float, float],
    title: str,
    gaps: Sequence[Gap] = (),
) -> None:
    figure = Figure((11, 1.2 + 0.45 * len(sums)), layout="constrained")
    draw_timeline(axes := figure.subplots(), events, sums, span)
    if gaps:
        stretches = [(gap.start, gap.end - gap.start) for gap in gaps]
        axes.broken_barh(stretches, (-0.5, max(len(sums), 1)), label="not watched", **UNWATCHED)
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False, borderaxespad=0)
    axes.set_title(title, loc="left", parse_math=False)
    save(figure, path)


def plot_timelines(path: Path, recordings: Sequence[Recording]) -> None:
    """Draw a band for each recording, with a thin row in it for each label."""
    labels = sorted({label for one in recordings for label in one.labels})
    pitch = min(max(0.4, 0.1 * len(labels)), 1.5)
    figure = Figure((11, 1.2 + pitch * len(recordings)), layout="constrained")
    axes, height = figure.subplots(), 0.8 / max(len(labels), 1)
    lengths = [one.duration or one.last_moment for one in recordings]
    keys = [Patch(color=colour(row), label=label) for row, label in enumerate(labels)]
    has_gaps = False
    for place, (one, length) in enumerate(zip(recordings, lengths, strict=True)):
        axes.broken_barh([(0, length)], (place - 0.4, 0.8), color="#f2f6fa")
        gaps = [(start, end - start) for start, end in outside(one.watched_spans, 0, length)]
        axes.broken_barh(gaps, (place - 0.4, 0.8), **UNWATCHED)
        has_gaps |= bool(gaps)
        for row, label in enumerate(labels):
            _draw_events(axes, one.events, label, (place - 0.4 + row * height, height), row)
    names = [fill(name, 40, max_lines=2) for name in short_names([one.path for one in recordings])]
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set_ylim(len(names) - 0.5, -0.5)
    _as_time(axes, (0, max(lengths)))
    keys += [Patch(label="not watched", **UNWATCHED)] * has_gaps
    texts = [fill(str(key.get_label()), 20, max_lines=2) for key in keys]
    legend = figure.legend(keys, texts, loc="outside upper right", ncols=6, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    save(figure, path)


def draw_timeline(
    axes: Axes, events: Sequence[Event], sums: Sequence[Total], span: tuple[float, float]
) -> None:
    rows = range(len(sums))
    for row, total in enumerate(sums):
        axes.axhline(row, color="#e3e8ee", zorder=0)
        own = [event for event in events if event.label == total.label]
        if any(map(who, own)) and len(dealt := lanes(own)) <= MOST_LANES:
            _draw_named(axes, dealt, row, span)
        else:
            _draw_events(axes, own, total.label, (row - 0.3, 0.6), row)
    axes.set_yticks(rows, [fill(one.label, 30, max_lines=2) for one in sums], parse_math=False)
    axes.set_ylim(max(len(sums), 1) - 0.5, -0.5)
    right = axes.secondary_yaxis("right")
    right.set_yticks(
        rows, [f"{one.events}, for {one.seconds:.1f} s" for one in sums], color="#566573"
    )
    right.tick_params(length=0)
    right.spines["right"].set_visible(False)
    _as_time(axes, span)


def tick_step(seconds: float) -> int:
    """Return the round number of seconds between the marks on a time axis of that length."""
    return next((step for step in TICKS if seconds <= MOST_TICKS * step), TICKS[-1])


def short_time(time: float) -> str:
    return format_time(time).removesuffix(".0")


def _draw_events(
    axes: Axes, events: Sequence[Event], label: str, band: tuple[float, float], row: int
) -> None:
    own = [(one.start, one.end - one.start) for one in events if one.label == label]
    # The edge keeps a short event visible in a recording of hours.
    axes.broken_barh(own, band, color=colour(row), linewidth=0.6)


def _draw_named(
    axes: Axes, dealt: Sequence[Sequence[Event]], row: int, span: tuple[float, float]
) -> None:
    """Draw events that overlap below each other, with the people's names where those fit."""
    pitch = min(0.9 / len(dealt), 0.66)
    red, green, blue = to_rgb(colour(row))
    ink = "black" if 0.3 * red + 0.6 * green + 0.1 * blue > 0.5 else "white"
    for place, lane in enumerate(dealt):
        y = row + (place - (len(dealt) - 1) / 2) * pitch
        _draw_events(axes, lane, lane[0].label, (y - 0.45 * pitch, 0.9 * pitch), row)
        for event in lane:
            text, middle = who(event).replace(" → ", "→"), (event.start + event.end) / 2
            if len(text) * (span[1] - span[0]) <= LETTERS_ACROSS * (event.end - event.start):
                axes.text(middle, y, text, color=ink, **NAMES)


def _as_time(axes: Axes, span: tuple[float, float]) -> None:
    axes.set_xlim(span[0], max(span[1], span[0] + 1))
    axes.xaxis.set_major_locator(MultipleLocator(tick_step(span[1] - span[0])))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda time, _: short_time(time)))
