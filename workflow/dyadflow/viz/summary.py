"""What a run says last."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from dyadflow.errors import DamagedError, listed
from dyadflow.io.artifacts.metrics import read_metrics
from dyadflow.io.results import SCANNED
from dyadflow.viz.figures import (
    OVERALL,
    counted,
    headlines,
    in_words,
    is_of_events,
    shown,
    with_interval,
)

RESULTS_ARE_IN = "Results: "


def summary(folder: Path, left_out: Sequence[Mapping[str, str]], notes: Iterable[str]) -> str:
    """Return the headline figures of the results in `folder`, and where they are."""
    lines = ["Trained on everything, with no evaluation."]
    if (folder / "metrics.json").exists():
        metrics = read_metrics(folder / "metrics.json")
        # Among bouts, the accuracy leaves out the harder part, which is to find them.
        of_events = is_of_events(metrics) or (
            metrics.get("labelling") == "bouts" and "sweep" not in metrics
        )
        lines = agreement_lines(metrics) if of_events else accuracy_lines(metrics)
    if (scanned := folder / SCANNED).exists():
        lines += [_of_scan(scanned)]
    if causes := left_out_lines(left_out):
        lines += [listed(f"Left out as damaged, {len(causes)} in all:", causes, most=5)]
    lines += [f"Note: {note}" for note in notes]
    return "\n".join([*lines, f"{RESULTS_ARE_IN}{folder.as_posix()}/"])


def agreement_lines(metrics: dict[str, Any]) -> list[str]:
    lines = _headlines(metrics)
    lines += [
        f"Found {metrics['matched_events']:,} of {counted(metrics['true_events'], 'coded event')} "
        f"in {in_words(metrics['watched_seconds'])} of held-out time, {metrics['protocol']}."
    ]
    return [*lines, *sweep_lines(metrics), *(f"Note: {note}" for note in metrics["notes"])]


def _headlines(metrics: dict[str, Any]) -> list[str]:
    return [f"{OVERALL[key][0]}: {with_interval(metrics, key)}" for key in headlines(metrics)]


def _of_scan(path: Path) -> str:
    with path.open(encoding="utf-8", newline="") as file:
        rows = [(row["path"], row["label"]) for row in csv.DictReader(file)]
    events = counted(sum(bool(label) for _, label in rows), "event")
    videos = counted(len({video for video, _ in rows}), "recording")
    return f"Scanned {videos} and found {events}: {path.as_posix()}"


def left_out_lines(left_out: Iterable[Mapping[str, str]]) -> list[str]:
    return [str(DamagedError(Path(one["path"]), one["cause"])) for one in left_out]


def accuracy_lines(metrics: dict[str, Any]) -> list[str]:
    sample = metrics["sample"]
    lines = [f"Accuracy: {_accuracy(metrics, sample)}, {metrics['protocol']}"]
    lines += [f"  {name}: {_accuracy(one, sample)}" for name, one in metrics["subsets"].items()]
    if abs(metrics["balanced_accuracy"] - metrics["accuracy"]) > 0.001:
        lines += [f"Balanced accuracy: {metrics['balanced_accuracy']:.1%}"]
    lines += _headlines(metrics) if "event_f1" in metrics else []
    return lines + sweep_lines(metrics) + [f"Note: {note}" for note in metrics["notes"]]


def sweep_lines(metrics: dict[str, Any]) -> list[str]:
    if not (sweep := metrics.get("sweep")):
        return []
    figure, form = ("event_f1", ".2f") if is_of_events(metrics) else ("accuracy", ".1%")
    seeds = len(sweep[f"chosen_in_fold_{figure}_by_seed"])
    best = shown(sweep[f"best_{figure}"], form)
    lines = [f"That is with one of {sweep['points']} points chosen inside each training fold."]
    if seeds > 1:
        mean = shown(sweep[f"chosen_in_fold_{figure}"], form)
        lines += [f"It is for the first seed; the mean of {seeds} seeds is {mean}."]
    return [
        *lines,
        f"Best row of sweep.csv (optimistic): {best}, {sweep['best_point']}",
        f"model.pkl is that of: {sweep['model_point']}",
    ]


def _accuracy(figures: dict[str, Any], sample: str) -> str:
    accuracy, count = figures["accuracy"], figures["n_samples"]
    low, high = figures["accuracy_interval"]
    hits = f"{round(accuracy * count):,} of {count:,} {sample}s"
    return f"{accuracy:.1%} ({hits}; 95% interval {low:.0%} to {high:.0%})"
