"""The arguments that several commands take, and the checks of what they name."""

import json
import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterable, Sequence
from math import inf
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Any, TypeVar, cast

from dyadflow.core.excerpts import LEAST_FPS, Box, Excerpt
from dyadflow.core.times import parse_time
from dyadflow.errors import DyadflowError

if TYPE_CHECKING:
    from dyadflow.inference.scanner import Scanner
    from dyadflow.inference.videos import VideoModel

Model = TypeVar("Model", bound="Scanner")


PAIR_SETTINGS: dict[str, tuple[Callable[[str], Any], str]] = {
    "max_distance": (float, "metres; pairs further apart are not judged"),
    "view": (str, "eye-level, overhead or auto"),
    "image_width": (float, "pixels, at eye level"),
    "focal_length": (float, "pixels, at eye level"),
    "homography": (
        json.loads,
        "from the image to the ground, as [[a, b, c], [d, e, f], [g, h, i]]",
    ),
    "keypoints": (json.loads, 'the usual names of keypoints, as {"Schnauze": "nose"}'),
    "min_confidence": (float, "below it, a keypoint is a gap"),
}


def add_model(command: ArgumentParser) -> None:
    command.add_argument("path", type=Path, metavar="MODEL", help="a model.pkl")
    command.add_argument(
        "--network",
        metavar="FOLDER",
        help="where the model's pretrained network is, if it has one (default: as in training)",
    )


def add_tracks(command: ArgumentParser) -> Any:
    """Return the group of arguments that it adds."""
    pairs = command.add_argument_group("for tracked people (the defaults are the model's)")
    for key, (kind, meaning) in PAIR_SETTINGS.items():
        pairs.add_argument(f"--{key.replace('_', '-')}", type=kind, metavar="VALUE", help=meaning)
    return pairs


def add_excerpt(command: ArgumentParser, rate_of: str = "a raw stream or pictures") -> None:
    part = command.add_argument_group("the part to look at")
    part.add_argument("--start", type=time_argument, metavar="TIME", help="such as 62.5 or 1:02.5")
    part.add_argument("--end", type=time_argument, metavar="TIME")
    part.add_argument(
        "--crop", type=_box, metavar="X,Y,WIDTH,HEIGHT", help="in pixels, from the top left corner"
    )
    part.add_argument(
        "--fps", type=number_between(LEAST_FPS, inf), metavar="RATE", help=f"of {rate_of}"
    )


def add_ignore(command: ArgumentParser) -> None:
    command.add_argument(
        "--ignore",
        type=_ignored_box,
        action="append",
        metavar="X,Y,WIDTH,HEIGHT",
        help="a box in which nothing counts, in pixels or in shares of the frame; may be repeated. "
        "'' means that there is none (default: the model's own)",
    )


def _ignored_box(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.split(","))) if text else ()
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not four numbers, such as 0,0,200,40") from None


def time_argument(text: str) -> float:
    try:
        return parse_time(text)
    except ValueError as fault:
        raise ArgumentTypeError(str(fault)) from None


def _box(text: str) -> Box:
    try:
        return Box(*map(int, text.split(",")))
    except (TypeError, ValueError):
        raise ArgumentTypeError(
            f"{text!r} is not four whole numbers, such as 0,40,320,240"
        ) from None


def number_between(least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := float(text)) <= most or value == inf:
            bounds = f"from {least} to {most}" if most < inf else f"{least} or more"
            raise ArgumentTypeError(f"{text} is not {bounds}")
        return value

    return number


def without_none(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def excerpt_of(**options: Any) -> Excerpt:
    part = without_none(**options)
    if part.get("end", inf) <= part.get("start", 0):
        raise DyadflowError("--end is not after --start.")
    return Excerpt(**part)


def video_model(
    path: Path, network: str | None, ignore: Sequence[Sequence[float]] | None
) -> "VideoModel":
    from dyadflow.inference.batches import load_scanner  # slow to import

    refuse_model_of_recordings(path, model := load_scanner(path, network))
    return ignoring(cast("VideoModel", model), ignore)


def refuse_model_of_recordings(path: Path, model: Any) -> None:
    if model.input.endswith("recordings"):
        raise DyadflowError(
            f"{path} learned from recordings, so it finds events and gives no label to a whole "
            f"clip. Use: dyadflow scan {quote(str(path))} VIDEO"
        )


def ignoring(model: Model, boxes: Sequence[Sequence[float]] | None) -> Model:
    return model if boxes is None else model.ignoring([box for box in boxes if box])


def check_outputs(
    outputs: Iterable[Path | None], suffix: str | None, inputs: Iterable[Path]
) -> None:
    """Refuse, before any work, to write over an input or where nothing can be written."""
    taken = set(map(_identity, inputs))
    for target in filter(None, outputs):
        wanted = suffix or target.suffix.lower()
        if _identity(target) in taken or target.suffix.lower() != wanted or target.is_dir():
            raise DyadflowError(f"{target} will not be written: name a {wanted} file of its own.")
        folder = next(parent for parent in target.absolute().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise DyadflowError(f"{target} cannot be written, since {folder} takes no new file.")
        taken.add(_identity(target))


def check_absent(*paths: Path) -> None:
    for path in paths:
        if path.exists():
            raise DyadflowError(f"{path} is there already, so nothing was written.")


def _identity(path: Path) -> object:
    """Return what two names of one file have in common."""
    if not path.exists():
        return path.resolve()
    status = path.stat()
    return status.st_dev, status.st_ino
