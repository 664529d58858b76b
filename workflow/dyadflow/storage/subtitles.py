"""Events as WebVTT subtitles."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from dyadflow.method.scanning.events import Event
from dyadflow.storage.atomic import write_text


def write_subtitles(path: Path, events: Iterable[Event]) -> None:
    cues = (
        f"{_stamp(event.start)} --> {_stamp(event.end)}\n"
        f"{escape(' '.join(event.label.split()), quote=False)} ({event.score:.0%})\n"
        for event in events
    )
    write_text(path, "\n".join(["WEBVTT\n", *cues]))


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
