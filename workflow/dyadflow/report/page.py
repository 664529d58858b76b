"""Fill the page from an experiment's folder."""

import json
import platform
from base64 import b64encode
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cv2
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from dyadflow import __version__
from dyadflow.method.classifier import ENOUGH_TRACKS
from dyadflow.pictures.colours import colour
from dyadflow.report.clip_pictures import worst_mistakes
from dyadflow.report.people_pictures import SIZE, scenes

LIBRARIES = ("snakemake", "numpy", "scipy", "scikit-learn", "numba", "av", "h5py", "pandas")


def render_report(
    folder: Path, answers: pd.DataFrame | None, left_out: Sequence[Mapping[str, str]]
) -> str:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["percent"] = lambda share: f"{share:.1%}"
    pages.filters["count"] = lambda number: f"{number:,}"
    pages.filters["xy"] = lambda point: f"{point.real:.1f} {point.imag:.1f}"
    pages.globals["colour"] = colour
    versions = {"dyadflow": __version__, "Python": platform.python_version()}
    versions |= {name: version(name) for name in LIBRARIES} | {"OpenCV": cv2.__version__}
    return pages.get_template("page.html").render(
        name=folder.name,
        config=(folder / "config.yaml").read_text(encoding="utf-8"),
        versions=versions,
        left_out=left_out,
        **({"metrics": None} if answers is None else _evaluation(folder, answers)),
    )


def _evaluation(folder: Path, answers: pd.DataFrame) -> dict[str, Any]:
    hits = answers["label"].astype(str) == answers["predicted"].astype(str)
    is_video = "clip" in answers
    plots = (folder / name for name in ("sweep.png", "sweep_parameters.png"))
    return {
        "metrics": json.loads((folder / "metrics.json").read_bytes()),
        "folds": list(
            hits.groupby(answers["fold"], observed=True).agg(["sum", "size"]).itertuples()
        ),
        "mistakes": list(worst_mistakes(answers, folder)) if is_video else [],
        "thin": answers[answers["tracks"] < ENOUGH_TRACKS].to_dict("records") if is_video else [],
        "scenes": [] if is_video else list(scenes(answers, folder)),
        "scene_size": SIZE,
        "plots": [b64encode(path.read_bytes()).decode() for path in plots if path.exists()],
    }
