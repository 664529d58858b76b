"""metrics.json."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dyadflow import __version__
from dyadflow.errors import DyadflowError
from dyadflow.storage.atomic import write_text
from dyadflow.storage.versions import FORMAT_VERSION, check_format_version


def write_metrics(path: Path, figures: Mapping[str, Any]) -> None:
    report = {"format_version": FORMAT_VERSION, "dyadflow_version": __version__, **figures}
    write_text(path, json.dumps(report, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def read_metrics(path: Path) -> dict[str, Any]:
    try:
        figures = dict(json.loads(path.read_bytes()))
        check_format_version(path, figures["format_version"])
    except (ValueError, TypeError, KeyError):
        figures = {}
    if not {"dyadflow_version", "accuracy", "per_class", "confusion"} <= figures.keys():
        raise DyadflowError(
            f"{path} holds no dyadflow metrics. If a run made it, delete it and run again."
        )
    return figures
