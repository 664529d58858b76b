"""The `dyadflow` command."""

import argparse
import json
import os
import sys
from pathlib import Path

from dyadflow import __version__
from dyadflow.cli.run import run
from dyadflow.errors import DyadflowError

PAIR_SETTINGS = {
    "fps": "the frame rate of the tracks",
    "max_distance": "metres; pairs further apart get no row",
    "image_width": "pixels, for boxes",
    "focal_length": "pixels, for boxes",
    "homography": "from the image to the ground, as [[a, b, c], [d, e, f], [g, h, i]]",
}


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["run"]:  # all that follows is Snakemake's to parse
        run(arguments[1:])
    options = _parser().parse_args(arguments)
    # Each command imports its own libraries, so that --help answers at once.
    try:
        if options.command == "init":
            from dyadflow.cli.init import init

            init(options.folder, options.videos)
        elif options.command == "predict":
            from dyadflow.cli.predict import predict

            given = {key: getattr(options, key) for key in PAIR_SETTINGS}
            settings = {key: value for key, value in given.items() if value is not None}
            predict(options.model, options.inputs, options.output, options.episodes, settings)
        else:
            from dyadflow.cli.cache import cache

            cache(options.clean)
    except BrokenPipeError:  # a reader such as `head` has had enough
        os._exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except (DyadflowError, OSError) as error:
        sys.exit(str(error))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "dyadflow", description="Recognise interactions between people in video."
    )
    parser.add_argument("--version", action="version", version=f"dyadflow {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser("run", help="cross-validate and train; takes Snakemake's arguments")

    predict = commands.add_parser("predict", help="label new videos, or pairs of tracked people")
    predict.add_argument("model", type=Path, help="a model.pkl")
    predict.add_argument(
        "inputs", type=Path, nargs="+", help="videos or folders; or a people table"
    )
    predict.add_argument("--output", type=Path, metavar="FILE.csv", help="default: the screen")
    pairs = predict.add_argument_group("for tracked people (the defaults are the model's)")
    pairs.add_argument("--episodes", type=Path, metavar="FILE.csv", help="who, what, from and to")
    for key, meaning in PAIR_SETTINGS.items():
        kind = json.loads if key == "homography" else float
        pairs.add_argument(f"--{key.replace('_', '-')}", type=kind, metavar="VALUE", help=meaning)

    init = commands.add_parser("init", help="write a commented config and a clip sheet")
    init.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: this one")
    init.add_argument("--videos", type=Path, help="fill the sheet from this folder of clips")

    cache = commands.add_parser("cache", help="show the cache's disk use by stage")
    cache.add_argument("--clean", action="store_true", help="remove what no experiment refers to")
    return parser
