"""Worker processes that keep to one thread each, so that N of them use N cores."""

import signal
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor

from dyadflow.errors import DyadflowError
from dyadflow.process import ONE_THREAD, collect_seldom

IDLE_SECONDS = 60  # after which a worker leaves, also one whose run was killed
TASKS_A_WORKER = 3  # that wait their turn; more would only take memory

Task = TypeVar("Task")
Answer = TypeVar("Answer")

# loky replaces a worker that has grown or was idle, and warns of it although no job is lost.
warnings.filterwarnings("ignore", "A worker", module="loky")


def new_pool(workers: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(
        max_workers=workers,
        env=ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e9"},  # imports alone near its default
        timeout=IDLE_SECONDS,
        initializer=_prepare,
    )


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # on Ctrl-C it ends at once, with no traceback
    collect_seldom()


def mapped(
    function: Callable[[Task], Answer], tasks: Iterable[Task], workers: int
) -> Iterator[Answer]:
    """Yield the answers in order. With fewer than two workers, this process does the work."""
    if workers < 2:
        yield from map(function, tasks)
        return
    pool = new_pool(workers)
    for _ in range(workers):
        pool.submit(callable, function)  # they do their imports while the first tasks are made
    running: deque[Future[Answer]] = deque()
    try:
        for task in tasks:
            running.append(pool.submit(function, task))
            while running and (running[0].done() or len(running) > TASKS_A_WORKER * workers):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenProcessPool:
        raise DyadflowError("A worker died, perhaps for lack of memory.") from None
    finally:
        for waiting in running:
            waiting.cancel()
        pool.shutdown()
