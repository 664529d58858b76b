"""Each fold's model and test bags to the predictions and their metrics."""

import json
from collections.abc import Iterator
from pathlib import Path

from dyadflow import __version__
from dyadflow.evaluation.folds import Fold, Protocol
from dyadflow.evaluation.metrics import Outcome, summarise
from dyadflow.method.classifier import class_scores, from_plain
from dyadflow.storage import hdf5
from dyadflow.storage.atomic import write_text
from dyadflow.storage.model_file import read_model
from dyadflow.storage.tables import write_csv
from dyadflow.storage.versions import FORMAT_VERSION


def run(
    metrics: Path,
    predictions: Path,
    codes: list[Path],
    models: list[Path],
    folds: list[Fold],
    protocol: Protocol,
) -> None:
    outcomes = [one for fold in zip(folds, codes, models, strict=True) for one in _test(*fold)]
    outcomes.sort(key=lambda outcome: outcome.clip.path)
    _write_predictions(predictions, outcomes)
    report = {
        "format_version": FORMAT_VERSION,
        "dyadflow_version": __version__,
        "protocol": protocol,
        "notes": list(_notes(outcomes, protocol)),
        **summarise(outcomes),
    }
    write_text(metrics, json.dumps(report, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def _test(fold: Fold, codes: Path, model: Path) -> Iterator[Outcome]:
    classifier = from_plain(read_model(model)["classifier"])
    with hdf5.opened(codes, "codes") as file:
        for clip in fold.test:
            scores = class_scores(classifier, file[clip.key]["instances"][()])
            yield Outcome(clip, fold.name, scores, int(file[clip.key]["tracks"][()].sum()))


def _notes(outcomes: list[Outcome], protocol: Protocol) -> Iterator[str]:
    if protocol == "leave-one-out":
        yield "leave-one-out ignores groups: clips of a test clip's group are in its training set."
    if still := sum(not outcome.tracks for outcome in outcomes):
        yield f"No motion in {still} of the clips (0 tracks in predictions.csv); they count too."


def _write_predictions(path: Path, outcomes: list[Outcome]) -> None:
    classes = sorted({label for outcome in outcomes for label in outcome.scores})
    header = ["clip", "path", "label", "predicted", "subset", "group", "fold", "tracks"]
    rows = []
    for outcome in outcomes:
        clip, scores = outcome.clip, outcome.scores
        rows.append(
            [clip.name, clip.path.as_posix(), clip.label, outcome.predicted]
            + [clip.subset, clip.group, outcome.fold, outcome.tracks]
            + [round(scores[label], 6) if label in scores else "" for label in classes]
        )
    write_csv(path, header + [f"score_{label}" for label in classes], rows)
