"""Run steps in warm worker processes: starting Python for each job would cost more than the job."""

import json
import time
import traceback
from collections import deque
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor

from dyadflow.errors import DyadflowError
from dyadflow.pools import new_pool

# A pool for each running job, since a worker that dies takes every job in its pool with it.
_idle_pools: deque[ProcessPoolExecutor] = deque()


def run_in_worker(step: str, log: Path, arguments: dict[str, Any]) -> None:
    """Call `dyadflow.steps.<step>.run(**arguments)` in a worker, and wait for it."""
    try:
        pool = _idle_pools.pop()
    except IndexError:
        pool = new_pool(workers=1)
    try:
        job = pool.submit(_run_logged, step, log, arguments)
    except BrokenProcessPool:  # its worker died between two jobs
        run_in_worker(step, log, arguments)
        return
    if isinstance(job.exception(), BrokenProcessPool):
        if "SIGINT" in str(job.exception()):
            raise DyadflowError("It was interrupted.")
        raise DyadflowError(
            f"A worker died in the {step} stage, perhaps for lack of memory. "
            "Run again to carry on, with fewer --cores if it recurs."
        )
    _idle_pools.append(pool)
    job.result()


def _run_logged(step: str, log: Path, arguments: dict[str, Any]) -> None:
    try:
        module = import_module(f"dyadflow.steps.{step}")
        wall, cpu = time.perf_counter(), time.process_time()
        module.run(**arguments)
    except Exception:
        with suppress(OSError):  # such as the full disk that failed the step
            log.write_text(traceback.format_exc(), encoding="utf-8")
        raise
    took = {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}
    with suppress(OSError):
        log.write_text(json.dumps({"step": step, **took}) + "\n", encoding="utf-8")
