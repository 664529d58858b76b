"""Reads ELAN's .eaf files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import inf
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, parse

from dyadflow.core.recordings import Recording
from dyadflow.core.spans import Span
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.codings import ONE_PLAYER, UNFILMED, Coding, Reading
from dyadflow.io.annotations.elan.tiers import (
    DETAILS,
    Annotation,
    codings_of,
    has_chosen_tier,
    path_in,
    video_among,
)

PROPERTY = "dyadflow."  # before the name of a field of the recording
ALIGNED, REFERRING = "ANNOTATION/ALIGNABLE_ANNOTATION", "ANNOTATION/REF_ANNOTATION"


def read_document(path: Path, reading: Reading) -> list[Coding]:
    try:
        return _read(path, parse(path).getroot(), reading)
    except (ParseError, ValueError, KeyError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise DyadflowError(f"{path} cannot be read as an ELAN file: {cause}.") from None


def _read(path: Path, root: Element, reading: Reading) -> list[Coding]:
    if root.tag != "ANNOTATION_DOCUMENT":
        raise KeyError("ANNOTATION_DOCUMENT")
    if not has_chosen_tier(str(path), [t.attrib["TIER_ID"] for t in root.iter("TIER")], reading):
        return []
    linked = root.findall("HEADER/MEDIA_DESCRIPTOR")
    videos = [one for one in linked if not one.get("MIME_TYPE", "").startswith("audio")]
    player = reading.choice.player
    if player > max(len(videos), 1):
        reading.remark(UNFILMED, str(path))
        return []
    if len(videos) > 1:
        reading.remark(ONE_PLAYER.format(player), str(path))
    link = videos[player - 1].attrib if videos else {}
    names = [path_in(link[key]) for key in ("RELATIVE_MEDIA_URL", "MEDIA_URL") if link.get(key)]
    stated = {one.get("NAME", ""): one.text or "" for one in root.iterfind("HEADER/PROPERTY")}
    group, fps, duration = (stated.get(PROPERTY + key, "") for key in ("group", "fps", "duration"))
    time_origin = int(link.get("TIME_ORIGIN", 0))
    recording = Recording(
        video_among(path, names, reading),
        fps=float(fps) if fps else None,
        group=group,
        watched=((time_origin / 1000, inf),) if time_origin > 0 else None,  # ELAN hides the rest
        duration=float(duration) if duration else None,
    )
    annotations = list(_annotations(root, time_origin))
    return codings_of(str(path), recording, annotations, reading)


def _annotations(root: Element, time_origin: int) -> Iterator[Annotation]:
    """`time_origin` is the millisecond of the video at which ELAN's own clock starts."""
    spans = _spans(root)
    for tier in root.iter("TIER"):
        name = tier.attrib["TIER_ID"]
        people = tier.get("PARTICIPANT", ""), tier.get("ANNOTATOR", "")
        for one in tier.iterfind("ANNOTATION/*"):
            key = one.attrib["ANNOTATION_ID"]
            start, end = (max(round(time + time_origin), 0) / 1000 for time in spans[key])
            if end < start:
                raise ValueError(f"annotation {key} of tier {name!r} ends before it starts")
            text = one.findtext("ANNOTATION_VALUE", "").strip()
            value = text if name.endswith(DETAILS) else " ".join(text.split())  # a name is exact
            yield Annotation(name, start, end, value, f"tier {name!r}, annotation {key}", *people)


def _spans(root: Element) -> dict[str, Span]:
    """Return the milliseconds of each annotation, by its id."""
    times = {
        slot.attrib["TIME_SLOT_ID"]: float(slot.attrib["TIME_VALUE"])
        for slot in root.iter("TIME_SLOT")
        if "TIME_VALUE" in slot.attrib
    }
    spans: dict[str, Span] = {}
    for tier in _parents_first(root):
        slots = {
            one.attrib["ANNOTATION_ID"]: (
                one.attrib["TIME_SLOT_REF1"],
                one.attrib["TIME_SLOT_REF2"],
            )
            for one in tier.iterfind(ALIGNED)
        }
        _align(dict(slots.values()), times)
        if untimed := [key for key, ends in slots.items() if not set(ends) <= times.keys()]:
            raise ValueError(f"annotation {untimed[0]} of tier {tier.get('TIER_ID')!r} has no time")
        spans |= {key: (times[first], times[last]) for key, (first, last) in slots.items()}
        children: dict[str, dict[str, str]] = defaultdict(dict)
        for one in tier.iterfind(REFERRING):
            siblings = children[one.attrib["ANNOTATION_REF"]]
            siblings[one.get("PREVIOUS_ANNOTATION", "")] = one.attrib["ANNOTATION_ID"]
        for parent, following in children.items():
            (start, end), key, count = spans[parent], "", len(following)
            for place in range(count):  # they share their parent's time evenly, as ELAN draws them
                key, step = following[key], (end - start) / count
                spans[key] = start + place * step, start + (place + 1) * step
    return spans


def _parents_first(root: Element) -> list[Element]:
    children = defaultdict(list)
    for tier in root.iter("TIER"):
        children[tier.get("PARENT_REF")].append(tier)
    tiers = children.pop(None, [])
    for tier in tiers:  # which grows meanwhile
        tiers += children.pop(tier.attrib["TIER_ID"], [])
    if children:
        raise KeyError(next(iter(children)))
    return tiers


def _align(following: Mapping[str, str], times: dict[str, float]) -> None:
    """Spread the slots that have no time evenly between the nearest ones of their tier that do."""
    for first in [slot for slot in following if slot in times]:
        run = [following[first]]
        while run[-1] not in times and run[-1] in following and len(run) <= len(following):
            run.append(following[run[-1]])
        if run[-1] in times:
            step = (times[run[-1]] - times[first]) / len(run)
            times |= {slot: times[first] + n * step for n, slot in enumerate(run[:-1], start=1)}
