"""One run at a time in a folder, by a lock that the system lifts when its holder dies."""

import sys
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

LOCK = Path(".snakemake", "dyadflow.lock")
INCOMPLETE = Path(".snakemake", "incomplete")  # Snakemake's marks on the jobs of a killed run


def hold_for_run(workflow: Any) -> None:
    """Call it before Snakemake looks at the cache. Listing or drawing the jobs needs no lock."""
    if workflow.is_main_process and workflow.execution_settings and not workflow.dryrun:
        hold_folder()
        for stale in INCOMPLETE.glob("*"):  # or --report would refuse files that are whole
            if stale.is_file():
                stale.unlink()


@cache
def hold_folder() -> FileLock:
    """Wait until no other run uses this folder, and keep it until the process ends."""
    lock = FileLock(LOCK, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Another run is using this folder. Waiting for it to end.", file=sys.stderr)
        lock.acquire()
    return lock
