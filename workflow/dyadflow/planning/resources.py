"""What a job asks of a cluster."""

from collections.abc import Callable

from dyadflow.planning.tuning import signed


def doubling(first: int) -> Callable[[object, int], int]:
    """Return a Snakemake resource that starts at `first` and doubles with each retry."""
    return signed(lambda wildcards, attempt: first << (attempt - 1))
