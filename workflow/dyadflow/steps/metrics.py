"""Each fold's model and test bags to the predictions and their metrics."""

from collections.abc import Iterator
from pathlib import Path

from dyadflow.evaluation.folds import Fold, Protocol
from dyadflow.evaluation.metrics import Outcome, report
from dyadflow.method.classifier import Classifier
from dyadflow.parameters import Parameters
from dyadflow.storage import hdf5
from dyadflow.storage.model_file import read_model
from dyadflow.storage.predictions import write_metrics, write_predictions


def run(
    metrics: Path,
    predictions: Path,
    codes: list[Path],
    models: list[Path],
    folds: list[Fold],
    protocol: Protocol,
    parameters: Parameters,
) -> None:
    outcomes = [
        one for fold in zip(folds, codes, models, strict=True) for one in outcomes_of(*fold)
    ]
    write_predictions(predictions, outcomes)
    write_metrics(metrics, report(outcomes, protocol, parameters.seed))


def outcomes_of(fold: Fold, codes: Path, model: Path) -> Iterator[Outcome]:
    classifier = Classifier.from_plain(read_model(model)["classifier"])
    with hdf5.opened(codes, "codes") as file:
        for clip in fold.test:
            bag, tracks = file[clip.key]["instances"][()], int(file[clip.key]["tracks"][()].sum())
            yield Outcome(clip, fold.name, classifier.probabilities(bag, tracks), tracks)
