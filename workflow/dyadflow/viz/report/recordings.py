"""What the page shows of a run on recordings. No frame of a video is shown."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import ceil, floor
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import blind, is_picked
from dyadflow.core.spans import Span, intersection, outside, union
from dyadflow.io.annotations.media import short_names
from dyadflow.io.annotations.recordings import read_recordings
from dyadflow.io.artifacts.metrics import read_metrics
from dyadflow.io.artifacts.model import directed_labels, read_model
from dyadflow.io.results import CODED, CONFIG, HELD_OUT, METRICS
from dyadflow.viz import figures
from dyadflow.viz.agreement import Points, learning_figure, tradeoff_figure
from dyadflow.viz.report.methods import methods, references
from dyadflow.viz.report.mistakes import mistakes_of
from dyadflow.viz.style import as_png
from dyadflow.viz.timeline import short_time, tick_step

STEPS = 1000  # across a timeline; events that are nearer than one are drawn as one
LEAST_GAIN = 0.02  # of average precision; a smaller one may well be chance
NEARLY_PERFECT = 0.95
REVIEWED = (
    "The model also learned from a person's review of its own output. Those decisions were not "
    "used in measuring the agreement."
)


class Timeline(NamedTuple):
    name: str
    rows: list[tuple[str, str, str]]
    """Each label, with SVG paths of its true and its found events."""
    unwatched: str
    ticks: list[tuple[float, str]]
    """Each one's place, in percent, and its text."""
    true_events: int
    found_events: int


def recordings_sections(folder: Path) -> dict[str, Any]:
    config = yaml.safe_load((folder / CONFIG).read_bytes())
    taught = read_recordings(folder / CODED, need_media=False)
    coded = [one for one in map(blind, taught) if one.watched_spans]
    scores = folder / METRICS
    metrics = read_metrics(scores) if scores.exists() else None
    text = methods(config, coded or taught, metrics)
    if any(map(is_picked, taught)):
        text += f" {REVIEWED}"
    shown = {"metrics": metrics, "methods": text, "references": references(text)}
    if not metrics:
        return shown
    found = read_recordings(folder / HELD_OUT, need_media=False)
    directed = directed_labels(read_model(folder / "model.pkl")) if config.get("people") else []
    tradeoff = {label: points for label, points in metrics["tradeoff"].items() if points}
    curve = [one for one in metrics["learning_curve"] if one["frame_average_precision"] is not None]
    return shown | {
        "steps": STEPS,
        "mistakes": list(mistakes_of(coded, found, directed)),
        "timelines": list(_timelines(coded, found)),
        "tradeoff": as_png(tradeoff_figure(tradeoff)) if tradeoff else None,
        "learning": as_png(learning_figure(curve)) if len(curve) > 1 else None,
        "advice": "" if config.get("people") else advice_on_coding(curve),
    }


def advice_on_coding(curve: Points) -> str:
    """Say whether more coding would help, from what about the last doubling of it has gained."""
    if len(curve) < 2:
        return "There is too little coded time to tell whether more coding would help."
    *earlier, last = curve
    half = min(earlier, key=lambda point: abs(point["seconds"] - last["seconds"] / 2))
    before, after = (point["frame_average_precision"] for point in (half, last))
    first_time, last_time = (figures.in_words(point["seconds"]) for point in (half, last))
    change = (
        f"With {first_time} of coded time, average precision was {before:.2f}, and with "
        f"{last_time} it was {after:.2f}."
    )
    if after - before >= LEAST_GAIN:
        return f"{change} It is still rising, so more coding would probably help."
    if after >= NEARLY_PERFECT:
        return f"{change} That leaves little for more coding of such footage to gain."
    if before - after >= LEAST_GAIN:
        return f"{change} It fell, so the curve is too unsteady to tell whether more would help."
    return f"{change} It has hardly changed, so there is no sign that more of the same would help."


def _timelines(coded: Sequence[Recording], found: Sequence[Recording]) -> Iterator[Timeline]:
    held_out: Mapping[Path, Recording] = {one.path: one for one in found}
    for name, truth in zip(short_names([one.path for one in coded]), coded, strict=True):
        if truth.path in held_out:
            yield _timeline(name, truth, held_out[truth.path])


def _timeline(name: str, truth: Recording, found: Recording) -> Timeline:
    length = max(truth.last_moment, found.last_moment) or 1.0

    def path(spans: Iterable[Span], height: int) -> str:
        scaled = ((start / length * STEPS, end / length * STEPS) for start, end in spans)
        starts = ((min(floor(start), STEPS - 2), ceil(end)) for start, end in scaled)
        bars = union((start, max(end, start + 2)) for start, end in starts)  # so that points show
        return "".join(f"M{start} {height}H{end}" for start, end in bars)

    def events(side: Recording, label: str, height: int) -> str:
        return path(((one.start, one.end) for one in side.events if one.label == label), height)

    labels = sorted(truth.labels | found.labels) or [""]
    rows = [(label, events(truth, label, 5), events(found, label, 15)) for label in labels]
    unwatched = outside(intersection(truth.watched_spans, found.watched_spans), 0, length)
    times = range(0, ceil(0.95 * length), tick_step(length))
    return Timeline(
        name,
        rows,
        path(((start, end) for start, end in unwatched if end - start > length / STEPS), 10),
        [(round(100 * time / length, 1), short_time(time)) for time in times],
        len(truth.events),
        len(found.events),
    )
