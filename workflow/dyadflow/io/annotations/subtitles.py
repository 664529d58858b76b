"""The events of a scan, as WebVTT subtitles."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from dyadflow.core.events import Event
from dyadflow.core.excerpts import Gap
from dyadflow.core.roles import who
from dyadflow.io.atomic import write_text


def write_subtitles(path: Path, events: Iterable[Event], gaps: Iterable[Gap] = ()) -> None:
    texts = [(one.start, one.end, _text(one)) for one in events]
    texts += [(gap.start, gap.end, f"[not watched: the video {gap.cause}]") for gap in gaps]
    cues = (
        f"{_stamp(start)} --> {_stamp(end)}\n{escape(' '.join(text.split()), quote=False)}\n"
        for start, end, text in sorted(texts, key=lambda cue: cue[0])
    )
    write_text(path, "\n".join(["WEBVTT\n", *cues]))


def _text(event: Event) -> str:
    return f"{': '.join(filter(None, (event.label, who(event))))} ({event.score:.0%})"


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
