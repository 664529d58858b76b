"""Fill the page from an experiment's folder."""

import platform
from base64 import b64encode
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from shlex import quote
from typing import Any

import cv2
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from dyadflow.core import __version__
from dyadflow.core.recordings import Recording
from dyadflow.io.artifacts.metrics import read_metrics
from dyadflow.io.results import ASSUMED, CONFIG, METRICS, PEOPLE_FILE
from dyadflow.viz import figures
from dyadflow.viz.report.clips import clip_sections
from dyadflow.viz.report.people import moments_of, people_sections
from dyadflow.viz.style import colour

LIBRARIES = ("snakemake", "numpy", "scipy", "scikit-learn", "numba", "av", "h5py", "pandas")
# The parts of the page that depend on what a sample is.
SECTIONS = {"clip": clip_sections, "pair-frame": people_sections}


def render_report(
    folder: Path,
    predictions: pd.DataFrame | None,
    left_out: Sequence[Mapping[str, str]],
) -> str:
    shown = {"metrics": None} if predictions is None else _evaluation(folder, predictions)
    return _render("page.html", folder, left_out, shown)


def render_recordings_report(
    folder: Path,
    left_out: Sequence[Mapping[str, str]],
    compared: Sequence[tuple[Recording, Recording]] = (),
) -> str:
    """Return the page of a run on coded events. `left_out` are the files that `scan` cannot read.

    With tracks, it shows some of the true and found events that are `compared`.
    """
    from dyadflow.viz.report.recordings import recordings_sections  # only it needs matplotlib

    shown = recordings_sections(folder) | {"plots": _sweep_plots(folder), "scenes": []}
    if (folder / PEOPLE_FILE).exists():
        shown |= people_sections(moments_of(compared, folder), folder)
    return _render("recordings.html", folder, left_out, shown)


def _render(
    template: str,
    folder: Path,
    left_out: Sequence[Mapping[str, str]],
    shown: Mapping[str, Any],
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
    pages.filters["png"] = lambda picture: f"data:image/png;base64,{b64encode(picture).decode()}"
    pages.globals["colour"] = colour
    assumed = folder / ASSUMED
    versions = {"dyadflow": __version__, "Python": platform.python_version()}
    versions |= {name: version(name) for name in LIBRARIES} | {"OpenCV": cv2.__version__}
    return pages.get_template(template).render(
        name=folder.name,
        review_command=f"dyadflow review {quote(folder.as_posix())} --output reviewed.csv",
        config=(folder / CONFIG).read_text(encoding="utf-8"),
        versions=versions,
        left_out=left_out,
        assumed=assumed.read_text(encoding="utf-8").splitlines() if assumed.exists() else [],
        figures=figures,
        **shown,
    )


def _evaluation(folder: Path, predictions: pd.DataFrame) -> dict[str, Any]:
    hits = predictions["label"].astype(str) == predictions["predicted"].astype(str)
    metrics = read_metrics(folder / METRICS)
    return {
        "metrics": metrics,
        "folds": list(
            hits.groupby(predictions["fold"], observed=True).agg(["sum", "size"]).itertuples()
        ),
        **SECTIONS[metrics["sample"]](predictions, folder),
        "plots": _sweep_plots(folder),
    }


def _sweep_plots(folder: Path) -> list[bytes]:
    plots = (folder / name for name in ("sweep.png", "sweep_parameters.png"))
    return [path.read_bytes() for path in plots if path.exists()]
