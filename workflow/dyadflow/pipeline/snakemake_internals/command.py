"""Snakemake's command line."""

import sys
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from typing import NoReturn

from snakemake import cli
from snakemake.exceptions import print_exception

from dyadflow.errors import DyadflowError
from dyadflow.io.config_copies import tidy_copy
from dyadflow.pipeline.snakemake_internals.full_disk import watch_for_a_full_disk


def run_snakemake(arguments: list[str]) -> NoReturn:
    """Run it in this process, without its line about the profiles."""
    watch_for_a_full_disk()
    said, sys.argv = StringIO(), ["snakemake", *arguments]
    try:
        try:
            with redirect_stderr(said):
                parser, options = cli.parse_args(arguments)
        finally:
            lines = said.getvalue().splitlines(keepends=True)
            sys.stderr.writelines(line for line in lines if not line.startswith("Using "))
        for key, _, value in (setting.partition("=") for setting in options.config or ()):
            if "." in key:
                stage, _, name = key.partition(".")
                raise DyadflowError(f"Write {key}={value} as '{stage}={{{name}: {value}}}'.")
        options.configfile = [tidy_copy(Path(file)) for file in options.configfile or ()]
        sys.exit(0 if cli.args_to_api(options, parser) else 1)
    except DyadflowError as fault:
        sys.exit(str(fault))
    except Exception as error:
        print_exception(error)
        sys.exit(1)
