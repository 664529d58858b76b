"""How well a sweep's point does within each fold's training clips, without its test clips."""

import json
from functools import partial
from pathlib import Path

from dyadflow.evaluation.folds import Fold
from dyadflow.method.classifier import inner_accuracy, train_classifier
from dyadflow.parameters import Parameters
from dyadflow.steps.model import read_training
from dyadflow.storage.atomic import write_text


def run(output: Path, codes: list[Path], folds: list[Fold], parameters: Parameters) -> None:
    model, seed = parameters.model, parameters.seed
    train = partial(train_classifier, parameters=model, seed=seed)
    accuracies = [
        inner_accuracy(train, read_training(path, fold.train), model.inner_folds, seed)
        for path, fold in zip(codes, folds, strict=True)
    ]
    write_text(output, json.dumps(accuracies))
