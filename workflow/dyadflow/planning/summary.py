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
        lines += [f"Note: {note}" for note in metrics["notes"]]
    return "\n".join([*lines, f"Results: {folder.as_posix()}/"])


def _accuracy(figures: dict[str, Any]) -> str:
    accuracy, clips = figures["accuracy"], figures["n_samples"]
    return f"{accuracy:.1%} ({round(accuracy * clips)} of {clips} clips)"
