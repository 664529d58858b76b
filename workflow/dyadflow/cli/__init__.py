"""The `dyadflow` command."""

import os
import sys
from importlib import import_module

from dyadflow.cli.options import parser
from dyadflow.cli.run import run
from dyadflow.errors import DyadflowError
from dyadflow.process import ONE_THREAD, collect_seldom


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["run"]:  # all that follows is Snakemake's to parse
        run(arguments[1:])
    options = vars(parser().parse_args(arguments))
    command = options.pop("command")
    os.environ.update(ONE_THREAD)
    collect_seldom()
    try:
        # Each command imports its own libraries, so that --help answers at once.
        getattr(import_module(f"dyadflow.cli.{command}"), command)(**options)
    except BrokenPipeError:  # a reader such as `head` has had enough
        os._exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except (DyadflowError, OSError) as error:
        sys.exit(str(error))
