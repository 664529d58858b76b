"""What the folds' models said: the files that the stages of scores make beside the metrics."""

from pathlib import Path
from typing import NamedTuple

from dyadflow.config.schema import Config
from dyadflow.io.annotations.pair_labels import is_pair_table
from dyadflow.io.results import HELD_OUT, PREDICTED


class HeldOut(NamedTuple):
    output: str
    """Its name in the rules and steps."""
    name: str
    """In the results."""
    suffix: str
    """In the cache."""


PREDICTIONS = HeldOut("predictions", PREDICTED, ".h5")
FOUND = HeldOut("found", HELD_OUT, ".found.json")


def held_out(config: Config) -> list[HeldOut]:
    if config.branch == "videos":
        return [PREDICTIONS]
    return [PREDICTIONS, FOUND] if has_pair_labels(config) else [FOUND]


def has_pair_labels(config: Config) -> bool:
    """Tell whether the labels are of pairs in frames, as opposed to coded events."""
    paths = [Path(typed).expanduser() for typed in config.pairs]
    return config.branch == "people" and len(paths) < 2 and all(map(is_pair_table, paths))
