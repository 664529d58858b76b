"""Writes a recording as an .eaf file."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from dyadflow.core.events import Event
from dyadflow.core.recordings import Recording
from dyadflow.io.annotations.checksums import BLANK_CHECKSUM, with_checksum
from dyadflow.io.annotations.details import WATCHED, details_of, lanes, watched_marks
from dyadflow.io.annotations.elan.documents import PROPERTY
from dyadflow.io.annotations.elan.tiers import DETAILS, POINTS
from dyadflow.io.annotations.media import path_from
from dyadflow.io.atomic import write_text

POINT_SECONDS = 0.04  # ELAN has no annotations without a length
MIME_TYPES = {".mp4": "video/mp4", ".mpg": "video/mpeg", ".mov": "video/quicktime"}
DOCUMENT = {
    "AUTHOR": "dyadflow",
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
ASSOCIATION = "Symbolic_Association"


class Tier(NamedTuple):
    name: str
    participant: str
    annotations: list[tuple[Event, str]]
    """Each with its value."""


def write_document(path: Path, recording: Recording) -> None:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    root = Element("ANNOTATION_DOCUMENT", DOCUMENT, DATE=now)
    header, order = _header(root, recording, path.parent), SubElement(root, "TIME_ORDER")
    slots: list[tuple[int, str]] = []
    numbers = count(1)
    for tier in _tiers(recording):
        _add_tier(root, tier, slots, numbers)
    for time, name in sorted(slots):
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=name, TIME_VALUE=str(time))
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(next(numbers) - 1)
    SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="event", TIME_ALIGNABLE="true")
    details = {"LINGUISTIC_TYPE_ID": "details", "TIME_ALIGNABLE": "false"}
    SubElement(root, "LINGUISTIC_TYPE", details, CONSTRAINTS=ASSOCIATION)
    SubElement(root, "CONSTRAINT", STEREOTYPE=ASSOCIATION, DESCRIPTION="One for each annotation")
    indent(root)
    text = tostring(root, "UTF-8", xml_declaration=True).decode()
    write_text(path, with_checksum(f"{text}\n<!-- {BLANK_CHECKSUM} -->\n"))


def _header(root: Element, recording: Recording, folder: Path) -> Element:
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    video, relative = recording.path, path_from(folder, recording.path)
    whole = video if PureWindowsPath(video).drive else video.absolute()
    link = {"MEDIA_URL": f"file:///{_escaped(whole.as_posix().lstrip('/'))}"}
    if not PureWindowsPath(relative).root:
        link["RELATIVE_MEDIA_URL"] = "./" * (not relative.startswith("../")) + _escaped(relative)
    kind = MIME_TYPES.get(video.suffix.lower(), "video/*")
    SubElement(header, "MEDIA_DESCRIPTOR", link, MIME_TYPE=kind)
    for name in "group", "fps", "duration":
        if value := getattr(recording, name):
            SubElement(header, "PROPERTY", NAME=PROPERTY + name).text = str(value)
    return header


def _escaped(path: str) -> str:
    """ELAN leaves spaces and accents as they are."""
    return path.replace("%", "%25")


def _tiers(recording: Recording) -> Iterator[Tier]:
    """Yield a tier for each label and actor, and more where annotations would overlap on one."""
    alike = defaultdict(list)
    for event in recording.events:
        is_point = round(event.start, 3) == round(event.end, 3)
        drawn = replace(event, end=event.start + POINT_SECONDS) if is_point else event
        alike[event.label, event.actor, is_point].append(drawn)
    for label in recording.labels - {label for label, *_ in alike}:
        alike[label, "", False] = []
    taken = {WATCHED}
    for (label, actor, is_point), events in sorted(alike.items()):
        stem, end = f"{label}@{actor}" if actor else label, POINTS * is_point
        stem += "." * stem.endswith((POINTS, DETAILS))  # or it would be read as such a tier
        names = (f"{stem} {n}{end}" if n > 1 else stem + end for n in count(1))
        for lane in lanes(events) or [[]]:
            taken.add(name := next(one for one in names if one not in taken))
            yield Tier(name, actor, [(event, label) for event in lane])
    if marks := watched_marks(recording):
        yield Tier(WATCHED, "", marks)


def _add_tier(
    root: Element, tier: Tier, slots: list[tuple[int, str]], numbers: Iterator[int]
) -> None:
    who = {"PARTICIPANT": tier.participant} if tier.participant else {}
    main = SubElement(root, "TIER", who, TIER_ID=tier.name, LINGUISTIC_TYPE_REF="event")
    child = Element(
        "TIER",
        who,
        TIER_ID=tier.name + DETAILS,
        LINGUISTIC_TYPE_REF="details",
        PARENT_REF=tier.name,
    )
    for event, value in tier.annotations:
        key, first, last = f"a{next(numbers)}", f"ts{len(slots) + 1}", f"ts{len(slots) + 2}"
        slots += [(round(event.start * 1000), first), (round(event.end * 1000), last)]
        _annotate(
            main, "ALIGNABLE_ANNOTATION", key, value, TIME_SLOT_REF1=first, TIME_SLOT_REF2=last
        )
        if text := details_of(event):
            _annotate(child, "REF_ANNOTATION", f"a{next(numbers)}", text, ANNOTATION_REF=key)
    if len(child):
        root.append(child)


def _annotate(tier: Element, kind: str, key: str, value: str, **references: str) -> None:
    annotation = SubElement(SubElement(tier, "ANNOTATION"), kind, references, ANNOTATION_ID=key)
    SubElement(annotation, "ANNOTATION_VALUE").text = value
