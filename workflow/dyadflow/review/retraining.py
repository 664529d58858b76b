"""Runs the workflow in the background, and tells how far it is."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from subprocess import Popen
from threading import Lock, Thread
from typing import Literal

from dyadflow.errors import DyadflowError
from dyadflow.launching import interrupt, launch
from dyadflow.review.findings import Findings
from dyadflow.review.runs import Run, results_of, runs_for
from dyadflow.review.session import Session
from dyadflow.viz.figures import counted

PROGRESS = re.compile(r"(\d+) of (\d+) jobs done")
DECODING = re.compile(r"flow +\d+")  # in the table of jobs
DECODES = "Some video has to be decoded first. That is slow, but is done only once."


@dataclass(frozen=True)
class Status:
    state: Literal["idle", "running", "done", "failed"] = "idle"
    text: str = ""
    detail: str = ""
    share: float = 0


class Retraining:
    def __init__(self, session: Session) -> None:
        self.status = Status()
        self._session, self._lock = session, Lock()
        self._process: Popen[str] | None = None
        self._is_stopped = False

    def start(self) -> None:
        with self._lock, self._session.lock:
            if self.status.state == "running":
                return
            self._session.catch_up()
            runs = runs_for(self._session)
            self.status, self._is_stopped = Status("running", runs[0].title), False
            Thread(target=self._work, args=[runs], daemon=True).start()

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            if self._process:
                self.status = replace(self.status, text="Stopping", detail="")
                interrupt(self._process)

    def _work(self, runs: Sequence[Run]) -> None:
        session, began = self._session, time.monotonic()
        results = results_of(session.material, session.output)
        outcome = Status("failed", "Retraining failed. The terminal has the cause.")
        try:
            for run in runs:
                self.status = Status("running", run.title)
                launch(run.settings, results.parent.parent, None, self._heard, self._started)
            session.refresh(session.material.findings_in(results) or Findings())
            text = f"Retrained in {time.monotonic() - began:.0f} s."
            detail = f"{_left(session)} The new model is {_named(results / 'model.pkl')}"
            outcome = Status("done", text, detail, 1)
        except DyadflowError as fault:
            outcome = Status("failed", "Retraining failed.", str(fault))
        finally:
            was_cut_short = self._is_stopped and outcome.state == "failed"
            with self._lock:
                self._process, self.status = None, Status() if was_cut_short else outcome

    def _started(self, process: "Popen[str]") -> None:
        self._process = process
        if self._is_stopped:
            interrupt(process)

    def _heard(self, line: str) -> None:
        if done := PROGRESS.fullmatch(line):
            self.status = replace(self.status, share=int(done[1]) / int(done[2]))
        elif DECODING.fullmatch(line):
            self.status = replace(self.status, detail=DECODES)
        elif line.startswith("Another run"):
            self.status = replace(self.status, detail=line)


def _left(session: Session) -> str:
    with session.lock:
        kinds = Counter(session.items[name].kind for name in session.lessons)
    near = kinds.pop("near", 0)
    more = f', and {near:,} that it nearly found under "Teaches most"' * bool(near)
    return f"It leaves {counted(kinds.total(), 'event')} to decide{more}."


def _named(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
