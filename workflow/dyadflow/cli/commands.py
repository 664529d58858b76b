"""Each subcommand is a module with `add_arguments` and a function of its own name."""

import os
import sys
from argparse import ArgumentParser
from importlib import import_module
from io import TextIOWrapper

from dyadflow.cli.home import cache_folder
from dyadflow.core import __version__
from dyadflow.errors import DyadflowError
from dyadflow.parallel import ONE_THREAD, collect_seldom

COMMANDS = {
    "run": "cross-validate and train; takes Snakemake's arguments",
    "predict": "label new clips, or pairs of tracked people",
    "scan": "find the interactions in recordings of any length",
    "review": "check and correct events in the browser, and retrain",
    "score": "say how well two sets of events agree",
    "explain": "make a video of the motion that decided a clip's label",
    "show": "summarise or draw a file that a run made",
    "demo": "write synthetic clips and recordings, to try things on",
    "init": "write a commented config and a clip sheet",
    "archive": "copy an experiment's results into a folder that needs no cache",
    "cache": "show the cache's disk use by stage",
}


def run_command(arguments: list[str]) -> None:
    os.environ.update(ONE_THREAD)
    collect_seldom()
    if isinstance(sys.stdout, TextIOWrapper):  # the locale's encoding may lack a name's letters
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        with cache_folder():
            options = vars(_parser(arguments[:1]).parse_args(arguments))
            command = options.pop("command")
            getattr(import_module(f"dyadflow.cli.{command}"), command)(**options)
    except BrokenPipeError:  # a reader such as `head` has had enough
        os._exit(1)
    except (DyadflowError, OSError) as error:
        sys.exit(str(error))


def _parser(chosen: list[str]) -> ArgumentParser:
    main = ArgumentParser("dyadflow", description="Recognise interactions between people in video.")
    main.add_argument("--version", action="version", version=f"dyadflow {__version__}")
    commands = main.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, text in COMMANDS.items():
        command = commands.add_parser(name, help=text, description=f"{text.capitalize()}.")
        if name in chosen:  # the others' libraries would only slow the start
            import_module(f"dyadflow.cli.{name}").add_arguments(command)
    return main
