"""A labelled clip."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Clip:
    path: Path
    label: str
    group: str = ""
    """Clips of one group are never split across training and test."""
    subset: str = ""
    """Subsets are evaluated apart."""
    split: str = ""
    """`train` or `test`, for the `split` protocol."""
    name: str = ""
    """Unique in the experiment: the clip's group in the HDF5 results."""
    key: str = ""
    """Stands for the video's content: the clip's file name in the cache."""

    @property
    def labels(self) -> frozenset[str]:
        return frozenset([self.label])
