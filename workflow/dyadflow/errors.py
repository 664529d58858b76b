"""The one exception that users are meant to read."""

from collections.abc import Sequence


class DyadflowError(Exception):
    """A fault in the user's input or surroundings, shown as a message with no traceback."""


def listed(heading: str, items: Sequence[str], most: int = 20) -> str:
    """Return a message with an item a line, cut short after `most`."""
    rest = [f"... and {len(items) - most} more"] if len(items) > most else []
    return "\n  ".join([heading, *items[:most], *rest])
