"""Processes that keep to one thread each, so that N of them use N cores."""

import atexit
import gc
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from typing import TYPE_CHECKING, TypeVar

from dyadflow import interrupts
from dyadflow.errors import DyadflowError

if TYPE_CHECKING:
    from loky import ProcessPoolExecutor

OBJECTS_A_COLLECTION = 100_000
# On arrays this small, more threads only wait for each other.
ONE_THREAD = dict.fromkeys(
    (
        *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"),
        *("NUMBA_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"),
    ),
    "1",
)

IDLE_SECONDS = 60  # after which a worker leaves, also one whose run was killed
TASKS_A_WORKER = 3  # that wait their turn; more would only take memory

Task = TypeVar("Task")
Result = TypeVar("Result")


def collect_seldom() -> None:
    """The libraries' imports and Snakemake's jobs are millions of objects, and none is garbage."""
    gc.set_threshold(OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)  # nor need they be searched once more on the way out


# loky replaces a worker that has grown or was idle, and warns of it although no job is lost.
warnings.filterwarnings("ignore", "A worker", module="loky")


def new_pool(workers: int) -> "ProcessPoolExecutor":
    from loky import ProcessPoolExecutor  # slow to import, and many commands need no worker

    pool = ProcessPoolExecutor(
        max_workers=workers,
        env=ONE_THREAD
        | {"LOKY_MAX_CPU_COUNT": "1"}  # so that a worker starts none of its own
        | {"LOKY_MAX_MEMORY_LEAK_SIZE": "8e9"},  # a pretrained network is no leak
        timeout=IDLE_SECONDS,
        initializer=_prepare,
    )
    pool.submit = interrupts.ctrl_c_put_off()(pool.submit)  # which is where workers are started
    return pool


def _prepare() -> None:
    interrupts.end_worker_on_ctrl_c()
    collect_seldom()


def parallel_map(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    workers: int,
    on_death: Callable[[Task], Result] | None = None,
) -> Iterator[Result]:
    """Yield the results in order. With fewer than two workers, this process does the work.

    If a worker dies, the unfinished tasks are tried again one by one. For a task whose worker dies
    then too, `on_death` gives the result.
    """
    if workers < 2:
        yield from map(function, tasks)
        return
    pool = new_pool(workers)
    for _ in range(workers):
        pool.submit(callable, function)  # they do their imports while the first tasks are made
    running: deque[tuple[Task, Future[Result]]] = deque()

    def oldest() -> Result:
        task, future = running.popleft()
        try:
            return future.result()
        except BrokenProcessPool:
            return _alone(function, task, on_death)

    try:
        for task in tasks:
            try:
                future = pool.submit(function, task)
            except BrokenProcessPool:
                future = (pool := new_pool(workers)).submit(function, task)
            running.append((task, future))
            while running and (running[0][1].done() or len(running) > TASKS_A_WORKER * workers):
                yield oldest()
        while running:
            yield oldest()
    finally:
        for _, waiting in running:
            waiting.cancel()
        pool.shutdown()


def _alone(
    function: Callable[[Task], Result], task: Task, on_death: Callable[[Task], Result] | None
) -> Result:
    with new_pool(1) as pool:
        future: Future[Result] = pool.submit(function, task)
        if not isinstance(future.exception(), BrokenProcessPool):
            return future.result()
    if on_death is None:
        raise DyadflowError("A worker died, perhaps for lack of memory.")
    return on_death(task)
