"""Which labels stand for no interaction: by their names, or as the user says."""

import re
from collections.abc import Sequence

from dyadflow.errors import DyadflowError

NOTHING = {"none", "nothing", "background"}
ANYTHING = {"action", "behavior", "behaviour", "event", "interaction"}
NEGATIONS = ("no", "non", "not")


def background_among(labels: Sequence[str]) -> list[str]:
    """Return those such as `none`, `no interaction`, or `noFight` beside `fight`."""
    plain = {label: re.sub(r"[\W_]", "", label.casefold()) for label in labels}
    names = {no + name for no in NEGATIONS for name in (*ANYTHING, *plain.values())} | NOTHING
    if "positive" not in plain.values():  # or both are kinds of interaction
        names.add("negative")
    return [label for label in labels if plain[label] in names]


def known_among(labels: Sequence[str], chosen: Sequence[str]) -> list[str]:
    """Return the chosen labels, or refuse one that a model of those `labels` does not have."""
    if unknown := [label for label in chosen if label not in labels]:
        raise DyadflowError(f"The model has no label {unknown[0]!r}, only: {', '.join(labels)}.")
    return list(chosen)
