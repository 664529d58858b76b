"""A labelled clip."""

from dataclasses import dataclass
from pathlib import Path

from dyadflow.excerpt import WHOLE, Excerpt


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
    excerpt: Excerpt = WHOLE
    name: str = ""
    """Unique in the experiment: the clip's group in the HDF5 results."""
    recording: str = ""
    """Stands for the content of the whole video."""
    key: str = ""
    """Stands for that and the excerpt: the clip's file name in the cache."""

    @property
    def labels(self) -> frozenset[str]:
        return frozenset([self.label])
