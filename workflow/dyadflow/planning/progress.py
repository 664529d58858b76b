"""One progress bar in place of Snakemake's paragraph a job. Its log file still has everything."""

import logging

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn
from snakemake_interface_logger_plugins.common import LogEvent

from dyadflow.errors import DamagedError, DyadflowError

LINES_WITHOUT_A_TERMINAL = 10


class CompactProgress(logging.Filter):
    """Takes over a logger's console from `start` to `stop`."""

    def __init__(self) -> None:
        super().__init__()
        self.console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
        columns = (BarColumn(), MofNCompleteColumn(), "jobs", TimeElapsedColumn())
        self.bar = Progress(*columns, "{task.description}", console=self.console, transient=True)
        self.task = self.bar.add_task("", total=None)
        self.rule = ""
        self.lines = 0
        self.failed_as_foreseen = False

    def start(self, logger: logging.Logger) -> None:
        logging.raiseExceptions = False  # a full disk would print a traceback for each line of log
        if logger.isEnabledFor(logging.DEBUG):  # --verbose
            return
        for handler in logger.handlers:
            if not isinstance(handler, logging.FileHandler):
                handler.addFilter(self)
        if self.console.is_terminal:
            self.bar.start()

    def stop(self) -> None:
        if self.bar.live.is_started:
            self.bar.stop()

    def filter(self, record: logging.LogRecord) -> bool:
        event = getattr(record, "event", None)
        if event == LogEvent.JOB_INFO:
            self.rule = record.__dict__["rule_name"]
        elif event == LogEvent.PROGRESS:
            self._advance(record.__dict__["done"], record.__dict__["total"])
        elif any(kind.__name__ in str(record.msg) for kind in (DyadflowError, DamagedError)):
            self.failed_as_foreseen = True  # the closing message tells it, with no traceback
        elif record.levelno >= logging.WARNING:
            if self.failed_as_foreseen and event in (LogEvent.JOB_ERROR, None):
                return False
            self.stop()
            return True
        return False

    def _advance(self, done: int, total: int) -> None:
        self.bar.update(self.task, completed=done, total=total, description=self.rule)
        lines = done * LINES_WITHOUT_A_TERMINAL // total
        if lines != self.lines and not self.bar.live.is_started:
            self.console.print(f"{done} of {total} jobs done")
        self.lines = lines
