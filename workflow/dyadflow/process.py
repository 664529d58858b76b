"""Settings that make any of dyadflow's processes quick. They change no result."""

import atexit
import gc

OBJECTS_A_COLLECTION = 100_000
# On arrays this small, more threads only wait for each other.
ONE_THREAD = dict.fromkeys(
    (
        *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"),
        *("NUMBA_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"),
    ),
    "1",
)


def collect_seldom() -> None:
    """The libraries' imports and Snakemake's jobs are millions of objects, and none is garbage."""
    gc.set_threshold(OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)  # nor need they be searched once more on the way out
