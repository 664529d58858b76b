"""Worker processes that keep to one thread each, so that N of them use N cores."""

import warnings

from loky import ProcessPoolExecutor

ONE_THREAD = dict.fromkeys(
    (
        *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"),
        *("NUMBA_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"),
    ),
    "1",
)
IDLE_SECONDS = 60  # after which a worker leaves, also one whose run was killed

# loky replaces a worker that has grown or was idle, and warns of it although no job is lost.
warnings.filterwarnings("ignore", "A worker", module="loky")


def new_pool(workers: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(max_workers=workers, env=ONE_THREAD, timeout=IDLE_SECONDS)
