"""A sweep's point, as the step that compares the points sees it."""

from dataclasses import dataclass
from pathlib import Path

from dyadflow.evaluation.folds import Fold
from dyadflow.sweep import Variant


@dataclass(frozen=True)
class Contender:
    variant: Variant
    folds: list[Fold]
    codes: list[Path]
    """One for each fold, as are the models."""
    models: list[Path]
    metrics: Path
    logs: list[Path]
    """Of the jobs that its score rests on."""
