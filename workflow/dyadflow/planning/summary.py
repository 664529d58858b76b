"""What a run says last."""

import json
from pathlib import Path
from typing import Any


def summary(folder: Path) -> str:
    """Return the accuracy of the results in `folder`, and where they are."""
    lines = ["Trained on all clips, with no evaluation."]
    if (folder / "metrics.json").exists():
        metrics = json.loads((folder / "metrics.json").read_bytes())
        lines = [f"Accuracy: {_accuracy(metrics)}, {metrics['protocol']}"]
        lines += [f"  {name}: {_accuracy(subset)}" for name, subset in metrics["subsets"].items()]
        if sweep := metrics.get("sweep"):
            lines += _of_sweep(sweep)
        lines += [f"Note: {note}" for note in metrics["notes"]]
    return "\n".join([*lines, f"Results: {folder.as_posix()}/"])


def _of_sweep(sweep: dict[str, Any]) -> list[str]:
    seeds = len(sweep["chosen_in_fold_accuracy_by_seed"])
    lines = [f"That is with one of {sweep['points']} points chosen inside each training fold."]
    if seeds > 1:
        mean = sweep["chosen_in_fold_accuracy"]
        lines += [f"It is for the first seed; the mean of {seeds} seeds is {mean:.1%}."]
    return [
        *lines,
        f"Best row of sweep.csv (optimistic): {sweep['best_accuracy']:.1%}, {sweep['best_point']}",
        f"model.pkl is that of: {sweep['model_point']}",
    ]


def _accuracy(figures: dict[str, Any]) -> str:
    accuracy, clips = figures["accuracy"], figures["n_samples"]
    low, high = figures["accuracy_interval"]
    hits = f"{round(accuracy * clips)} of {clips} clips"
    return f"{accuracy:.1%} ({hits}; 95% interval {low:.0%} to {high:.0%})"
