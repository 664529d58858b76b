"""Run the workflow from Python, and hand back what it made."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from dyadflow.data_frames import agreement_table, read_events, write_events
from dyadflow.errors import DyadflowError
from dyadflow.inference.models import load
from dyadflow.io.artifacts.metrics import read_metrics
from dyadflow.io.results import HELD_OUT, METRICS
from dyadflow.launching import launch

Source: TypeAlias = str | PathLike[str] | pd.DataFrame

PATH_KEYS = ("recordings", "videos", "scan", "media", "people", "pairs")
TABLES = Path("results", ".tables")  # data frames, as the files that a run's config names


@dataclass(frozen=True)
class Training:
    """What a run has made, as `train` returns it."""

    folder: Path
    """Holds all the results, such as model.pkl and report.html."""
    model: Any = field(repr=False)
    """Trained on everything, as `load_model` returns it."""
    metrics: dict[str, Any] | None = field(repr=False)
    """All of metrics.json, or None if there was no evaluation."""
    events: pd.DataFrame | None = field(repr=False)
    """What was found in each recording while it was held out, unless the samples were clips."""
    agreement: pd.DataFrame | None = field(repr=False)
    """How well those events agree with the coded ones, in the form that `score` returns."""


def train(
    recordings: Source | Iterable[Source] | None = None,
    *,
    folder: str | PathLike[str] = ".",
    cores: int | None = None,
    **config: Any,
) -> Training:
    """Cross-validate and train as `dyadflow run` does in `folder`, with all cores by default.

    `recordings` is an annotation file, a folder of them, an events data frame, or a list of those.
    The other arguments are keys of the config, such as `videos`, `name` or `protocol`. A fault
    raises `DyadflowError` with the run's message.
    """
    home = Path(folder).expanduser().absolute()
    try:
        home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DyadflowError(f"The folder {folder} cannot be made: {error.strerror}.") from None
    settings = {
        key: _as_path(value, home) if key in PATH_KEYS else value
        for key, value in {"recordings": recordings, **config}.items()
        if value is not None
    }
    results = launch(settings, home, cores, partial(print, file=sys.stderr, flush=True))

    scores = results / METRICS
    metrics = read_metrics(scores) if scores.exists() else None
    events = agreement = None
    if metrics and "event_f1" in metrics:
        events, agreement = read_events(results / HELD_OUT), agreement_table(metrics)
    return Training(results, load(results / "model.pkl"), metrics, events, agreement)


def _as_path(source: Any, home: Path) -> Any:
    """Return how a run in `home` names what the caller has named from the working folder."""
    if isinstance(source, pd.DataFrame):
        content = sha256(f"{Path.cwd()}\n{source.to_csv(index=False)}".encode()).hexdigest()
        table = TABLES / content[:16] / "events.csv"
        write_events(home / table, source)
        return table
    if isinstance(source, str | PathLike):
        is_elsewhere = Path(source).exists() and not home.samefile(Path())
        return Path(source).absolute() if is_elsewhere else source
    return [_as_path(one, home) for one in source] if isinstance(source, Iterable) else source
