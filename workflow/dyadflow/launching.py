"""Starts `dyadflow run` in a process of its own, and reads what it says.

Snakemake changes the working folder and the handling of signals, and starts an event loop, of which
a notebook has one already.
"""

import json
import os
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen, TimeoutExpired
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from dyadflow.errors import DyadflowError
from dyadflow.io.atomic import write_text
from dyadflow.viz.summary import RESULTS_ARE_IN

# A caller may have found this package through a folder that it added to sys.path.
COMMAND = (
    f"import sys; sys.path.append({str(Path(__file__).parents[1])!r}); "
    "from dyadflow.cli import main; main()"
)
SECONDS_TO_STOP = 5


def launch(
    settings: Mapping[str, Any],
    home: Path,
    cores: int | None,
    on_line: Callable[[str], object],
    on_start: Callable[["Popen[str]"], object] = lambda run: None,
) -> Path:
    """Run the workflow in `home` and return the folder of its results, or raise its message."""
    lines: list[str] = []
    with TemporaryDirectory(prefix="dyadflow-") as scratch:
        plain = json.loads(json.dumps(settings, default=_as_plain))
        write_text(file := Path(scratch, "train.yaml"), yaml.safe_dump(plain, sort_keys=False))
        command = [sys.executable, "-P", "-X", "utf8", "-c", COMMAND, "run"]
        command += ["--configfile", str(file), *([] if cores is None else ["--cores", str(cores)])]
        with Popen(
            command,
            cwd=home,
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as run:
            on_start(run)
            try:
                for line in run.stdout or ():
                    lines.append(line.rstrip())
                    on_line(lines[-1])
            except KeyboardInterrupt:
                _stop(run)
                raise
    told = [line for line in lines if line.startswith(RESULTS_ARE_IN)]
    if run.returncode or not told:
        raise DyadflowError(_message(lines) or f"The run ended with the code {run.returncode}.")
    return home / told[-1].removeprefix(RESULTS_ARE_IN)


def interrupt(run: "Popen[str]") -> None:
    run.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)


def _as_plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):  # numpy's numbers and arrays
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    raise DyadflowError(f"{value!r} is no setting. Give texts, numbers, paths, lists or dicts.")


def _stop(run: "Popen[str]") -> None:
    """A terminal's Ctrl-C reaches the run too, but an editor's may reach only this process."""
    try:
        run.communicate(timeout=SECONDS_TO_STOP)
    except TimeoutExpired:
        interrupt(run)
        run.communicate()


def _message(lines: Sequence[str]) -> str:
    """Return what a run said after its table of jobs and its progress."""
    routine = (
        number
        for number, line in enumerate(lines, start=1)
        if line.endswith(" jobs done") or line.startswith("total ")
    )
    return "\n".join(lines[max(routine, default=0) :]).strip()
