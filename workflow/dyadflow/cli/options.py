"""The commands' arguments. Each is passed by name to the function that has its command's name."""

import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from math import inf
from pathlib import Path

from dyadflow import __version__
from dyadflow.excerpt import Box, seconds

PAIR_SETTINGS = {
    "max_distance": "metres; pairs further apart get no row",
    "image_width": "pixels, for boxes",
    "focal_length": "pixels, for boxes",
    "homography": "from the image to the ground, as [[a, b, c], [d, e, f], [g, h, i]]",
}


def parser() -> ArgumentParser:
    main = ArgumentParser("dyadflow", description="Recognise interactions between people in video.")
    main.add_argument("--version", action="version", version=f"dyadflow {__version__}")
    commands = main.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser("run", help="cross-validate and train; takes Snakemake's arguments")
    for name, summary, add_arguments in (
        ("predict", "label new clips, or pairs of tracked people", _of_predict),
        ("scan", "find the interactions in a long recording", _of_scan),
        ("explain", "make a video of the motion that decided a clip's label", _of_explain),
        ("show", "summarise or draw a file that a run made", _of_show),
        ("demo", "write synthetic clips and a recording, to try things on", _of_demo),
        ("init", "write a commented config and a clip sheet", _of_init),
        ("cache", "show the cache's disk use by stage", _of_cache),
    ):
        description = f"{summary.capitalize()}."
        add_arguments(commands.add_parser(name, help=summary, description=description))
    return main


def _of_predict(command: ArgumentParser) -> None:
    command.add_argument("path", type=Path, metavar="MODEL", help="a model.pkl")
    inputs = "videos or folders; or a people table"
    command.add_argument("inputs", type=Path, nargs="+", metavar="INPUT", help=inputs)
    command.add_argument("--output", type=Path, metavar="FILE.csv", help="default: the screen")
    _add_excerpt(command, "a folder of frames (default: 30), or of tracked people")
    pairs = command.add_argument_group("for tracked people (the defaults are the model's)")
    pairs.add_argument("--episodes", type=Path, metavar="FILE.csv", help="who, what, from and to")
    for key, meaning in PAIR_SETTINGS.items():
        kind = json.loads if key == "homography" else float
        pairs.add_argument(f"--{key.replace('_', '-')}", type=kind, metavar="VALUE", help=meaning)


def _of_scan(command: ArgumentParser) -> None:
    _add_model_and_video(command)
    command.add_argument(
        "--output",
        type=Path,
        metavar="FILE.csv",
        help="also writes FILE.totals.csv, FILE.timeline.png and the subtitles FILE.events.vtt "
        "(default: only the screen)",
    )
    command.add_argument(
        "--background",
        action="append",
        metavar="LABEL",
        help="a training label that stands for no interaction; may be repeated",
    )
    command.add_argument(
        "--threshold",
        type=_number(0, 1),
        metavar="SCORE",
        help="the least score of an event, from 0 to 1 (default: 0.5)",
    )
    command.add_argument(
        "--min-duration", type=_time, metavar="TIME", help="the shortest event (default: 1 second)"
    )
    _add_excerpt(command)


def _of_explain(command: ArgumentParser) -> None:
    _add_model_and_video(command)
    command.add_argument("--output", type=Path, metavar="FILE.mp4", required=True)
    _add_excerpt(command)


def _of_show(command: ArgumentParser) -> None:
    kinds = "an .h5 file, dictionary.npy, model.pkl or metrics.json"
    command.add_argument("path", type=Path, metavar="ARTIFACT", help=kinds)
    command.add_argument("--clip", metavar="NAME", help="a clip or sequence (default: the first)")
    command.add_argument(
        "--plot",
        type=Path,
        nargs="?",
        const=True,
        metavar="FILE.png",
        help="draw it (default: a new file in this folder, named after the artifact)",
    )


def _of_demo(command: ArgumentParser) -> None:
    command.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: this one")


def _of_init(command: ArgumentParser) -> None:
    command.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: this one")
    command.add_argument("--videos", type=Path, help="fill the sheet from this folder of clips")


def _of_cache(command: ArgumentParser) -> None:
    command.add_argument("--clean", action="store_true", help="remove what no experiment refers to")


def _add_model_and_video(command: ArgumentParser) -> None:
    command.add_argument("path", type=Path, metavar="MODEL", help="a model.pkl")
    command.add_argument("video", type=Path, metavar="VIDEO", help="a file, or a folder of frames")


def _add_excerpt(
    command: ArgumentParser, rate_of: str = "a folder of frames (default: 30)"
) -> None:
    part = command.add_argument_group("the part to look at")
    part.add_argument("--start", type=_time, metavar="TIME", help="such as 62.5 or 1:02.5")
    part.add_argument("--end", type=_time, metavar="TIME")
    part.add_argument(
        "--crop", type=_box, metavar="X,Y,WIDTH,HEIGHT", help="in pixels, from the top left corner"
    )
    part.add_argument("--fps", type=_number(0.01, inf), metavar="RATE", help=f"of {rate_of}")


def _time(text: str) -> float:
    try:
        return seconds(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is no time, such as 62.5 or 1:02.5") from None


def _box(text: str) -> Box:
    try:
        return Box(*map(int, text.split(",")))
    except (TypeError, ValueError):
        raise ArgumentTypeError(
            f"{text!r} is not four whole numbers, such as 0,40,320,240"
        ) from None


def _number(least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := float(text)) <= most or value == inf:
            bounds = f"from {least} to {most}" if most < inf else f"{least} or more"
            raise ArgumentTypeError(f"{text} is not {bounds}")
        return value

    return number
