"""predictions.csv and metrics.json."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dyadflow import __version__
from dyadflow.evaluation.metrics import Outcome
from dyadflow.storage.atomic import write_text
from dyadflow.storage.tables import write_csv
from dyadflow.storage.versions import FORMAT_VERSION


def write_metrics(path: Path, figures: Mapping[str, Any]) -> None:
    report = {"format_version": FORMAT_VERSION, "dyadflow_version": __version__, **figures}
    write_text(path, json.dumps(report, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def write_predictions(path: Path, outcomes: Sequence[Outcome]) -> None:
    classes = sorted({label for outcome in outcomes for label in outcome.scores})
    header = ["clip", "path", "label", "predicted", "subset", "group", "fold", "tracks"]
    rows = []
    for outcome in sorted(outcomes, key=lambda outcome: outcome.clip.path):
        clip, scores = outcome.clip, outcome.scores
        rows.append(
            [clip.name, clip.path.as_posix(), clip.label, outcome.predicted]
            + [clip.subset, clip.group, outcome.fold, outcome.tracks]
            + [round(scores[label], 6) if label in scores else "" for label in classes]
        )
    write_csv(path, header + [f"score_{label}" for label in classes], rows)
