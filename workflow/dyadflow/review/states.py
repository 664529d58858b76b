"""A review as the page is told of it, in JSON's types."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from dyadflow.core.events import Event
from dyadflow.core.spans import Spans
from dyadflow.io.annotations.media import short_names
from dyadflow.review.changes import LATEST, Outcome, verdict_of
from dyadflow.review.lessons import AROUND
from dyadflow.review.retraining import Status
from dyadflow.review.session import Session


def state_of(session: Session, status: Status, edition: int, revision: int) -> dict[str, Any]:
    """Return what has changed since that revision, or all if the page has another edition."""
    with session.lock:
        session.catch_up()
        numbers = {video: number for number, video in enumerate(session.videos)}
        is_whole = edition != session.edition
        names = (
            session.items if is_whole else [n for n, at in session.touched.items() if at > revision]
        )
        watched = ((video, one.watched) for video, one in session.ledger.recordings.items())
        state = {
            "edition": session.edition,
            "revision": session.revision,
            "labels": session.labels,
            "items": {name: _item(session, name, numbers) for name in names},
            "watched": {
                numbers[v]: _spans(own or ()) for v, own in watched if v in numbers and own
            },
            "retraining": asdict(status),
        }
        return state | {"review": _review(session)} if is_whole else state


def _review(session: Session) -> dict[str, Any]:
    material = session.material
    recordings = material.recordings
    names = short_names([one.path for one in recordings.values()])
    return {
        "title": ", ".join(path.resolve().name for path in material.sources[:3]),
        "output": session.output.name,
        "mode": material.mode,
        "experiment": material.experiment and material.experiment.folder.resolve().name,
        "notes": material.notes,
        "explains": material.explains,
        "around": AROUND,
        "videos": [
            {
                "name": name,
                "coded": _spans(one.watched_spans),
                "people": material.people.names_in(video),
            }
            for name, (video, one) in zip(names, recordings.items(), strict=True)
        ],
    }


def _item(session: Session, name: str, numbers: dict[Path, int]) -> dict[str, Any] | None:
    if (item := session.items.get(name)) is None:
        return None
    verdict = verdict_of(decision := session.ledger.decisions.get(name))
    return {
        "id": name,
        "video": numbers[item.video],
        "kind": item.kind,
        "proposal": _event(item.proposal),
        "rival": item.rival and _event(item.rival),
        "verdict": verdict.model_dump(exclude_defaults=True)
        if isinstance(verdict, Outcome)
        else verdict,
        "confirmed": bool(decision and decision.confirms),
        "lesson": (lesson := session.lessons.get(name)) and lesson._asdict(),
    }


def _event(event: Event) -> dict[str, Any]:
    times = {"start": round(event.start, 3), "end": round(event.end, 3)}
    people = {"actor": event.actor, "recipient": event.recipient}
    return times | people | {"label": event.label, "score": event.score, "box": event.box}


def _spans(spans: Spans) -> list[tuple[float, float]]:
    return [(start, min(end, LATEST)) for start, end in spans]
