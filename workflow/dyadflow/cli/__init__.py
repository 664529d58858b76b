"""The `dyadflow` command."""

import argparse
import sys
from pathlib import Path

from dyadflow import __version__
from dyadflow.cli.run import run
from dyadflow.errors import DyadflowError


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
        else:
            from dyadflow.cli.cache import cache

            cache(options.clean)
    except (DyadflowError, OSError) as error:
        sys.exit(str(error))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "dyadflow", description="Recognise interactions between people in video."
    )
    parser.add_argument("--version", action="version", version=f"dyadflow {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser("run", help="cross-validate and train; takes Snakemake's arguments")

    init = commands.add_parser("init", help="write a commented config and a clip sheet")
    init.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: this one")
    init.add_argument("--videos", type=Path, help="fill the sheet from this folder of clips")

    cache = commands.add_parser("cache", help="show the cache's disk use by stage")
    cache.add_argument("--clean", action="store_true", help="remove what no experiment refers to")
    return parser
