"""How the figures of agreement are named and written, on the screen and in the report."""

from collections.abc import Mapping
from typing import Any

from dyadflow.core.roles import PAIR_FIGURES

Style = tuple[str, str]  # a figure's name, and its format

BY_LABEL = {
    "true_events": ("true", "d"),
    "found_events": ("found", "d"),
    "matched_events": ("matched", "d"),
    "event_f1": ("F1", ".2f"),
    "frame_kappa": ("kappa", ".2f"),
    "pair_kappa": ("by pair", ".2f"),
    "direction_accuracy": ("direction", ".2f"),
    "false_alarms_per_hour": ("false/h", ".1f"),
    "onset_error": ("onset s", ".2f"),
    "true_seconds": ("true s", ".1f"),
    "found_seconds": ("found s", ".1f"),
}
OVERALL = {
    "event_f1": ("Event F1", ".2f"),
    "event_f1_at_30": ("  at an overlap of 0.3", ".2f"),
    "event_f1_at_70": ("  at an overlap of 0.7", ".2f"),
    "event_precision": ("Event precision", ".2f"),
    "event_recall": ("Event recall", ".2f"),
    "direction_accuracy": ("Right direction", ".2f"),
    "frame_kappa": ("Kappa by frame", ".2f"),
    "pair_kappa": ("Kappa by pair and frame", ".2f"),
    "frame_average_precision": ("Average precision by frame", ".2f"),
    "false_alarms_per_hour": ("False alarms an hour", ".1f"),
    "onset_error": ("Onset error in seconds", ".2f"),
}
HEADLINES = ("event_f1", "frame_kappa", "false_alarms_per_hour")


def is_of_events(metrics: Mapping[str, Any]) -> bool:
    """Tell the figures of agreement from those of labelled samples, which may have both."""
    return "accuracy" not in metrics


def applicable(table: Mapping[str, Any], figures: Mapping[str, Any]) -> dict[str, Any]:
    """Return `BY_LABEL` or `OVERALL` without the figures of people that are not defined."""
    absent = {key for key in PAIR_FIGURES if figures.get(key) is None}
    return {key: style for key, style in table.items() if key not in absent}


def headlines(metrics: Mapping[str, Any]) -> list[str]:
    """Return the figures that a run gives first. The direction suits only some labels."""
    return [
        *HEADLINES[:2],
        *["pair_kappa"] * (metrics.get("pair_kappa") is not None),
        *HEADLINES[2:],
    ]


def shown(value: float | None, form: str = ".2f") -> str:
    return "-" if value is None else format(value, form)


def interval(figures: Mapping[str, Any], key: str, form: str) -> str:
    """Return a text such as `0.71 to 0.93`, or an empty one if the figure has no interval."""
    return " to ".join(shown(end, form) for end in figures.get(f"{key}_interval") or ())


def with_interval(figures: Mapping[str, Any], key: str) -> str:
    form = OVERALL[key][1]
    ends = interval(figures, key, form)
    return shown(figures[key], form) + (f" (95% interval {ends})" if ends else "")


def in_words(seconds: float) -> str:
    """Write a length of time in a unit that suits it."""
    if seconds < 120:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.1f} minutes" if seconds < 2 * 3600 else f"{seconds / 3600:.1f} hours"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
