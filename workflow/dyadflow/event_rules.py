"""What counts as an event."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class EventRules:
    threshold: float = 0.5
    """The least score."""
    min_duration: float = 1.0
    """In seconds."""
    background: Sequence[str] = ()
    """The labels that stand for no interaction."""

    def __post_init__(self) -> None:
        if isinstance(self.background, str):
            object.__setattr__(self, "background", [self.background])
