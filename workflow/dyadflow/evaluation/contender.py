"""A sweep's point, as the step that compares the points sees it."""

from dataclasses import dataclass
from pathlib import Path

from dyadflow.sweep import Variant


@dataclass(frozen=True)
class Contender:
    variant: Variant
    folds: list[str]
    models: list[Path]
    """One for each fold."""
    metrics: Path
    answers: Path
    logs: list[Path]
    """Of the jobs that its score rests on."""
