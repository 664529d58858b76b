"""Divide samples into parts for cross-validation."""

import warnings
from collections import Counter
from collections.abc import Sequence

from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

MANY_GROUPS = (
    1000  # placing groups takes a millisecond each, which samples on their own do not need
)


def stratified_parts(
    labels: Sequence[str], groups: Sequence[str], parts: int, seed: int
) -> list[list[int]]:
    """Return up to `parts` lists of indices with like shares of each label and whole groups.

    There are none if the samples are too few to divide.
    """
    parts = min(parts, len(set(groups)), max(Counter(labels).values()))
    if parts < 2:
        return []
    alone = len(set(groups)) == len(labels) > MANY_GROUPS
    splitter = (StratifiedKFold if alone else StratifiedGroupKFold)(
        parts, shuffle=True, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of classes under `parts`
        return [test.tolist() for _, test in splitter.split(labels, labels, groups) if len(test)]
