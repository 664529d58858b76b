"""Which items a review offers, given what a model found and what has been decided."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dyadflow.core.events import Event
from dyadflow.core.reviews import Cover, lies_mostly_in
from dyadflow.core.spans import union
from dyadflow.review.findings import Findings
from dyadflow.review.items import OF_A_PERSON, Decision, Item, Kind, identity
from dyadflow.review.ledger import Ledger
from dyadflow.review.lessons import by_lesson, near_misses
from dyadflow.review.material import Material


class Lesson(NamedTuple):
    rank: int
    """By what the item would teach, from 0."""
    stretch: int
    """The number that it shares with the items that are seen in the same look."""


def items_of(material: Material, findings: Findings, ledger: Ledger) -> dict[str, Item]:
    """Return them by their ids. Every decision has its item, also if no model finds it any more."""
    decided: dict[Path, list[Decision]] = defaultdict(list)
    for decision in ledger.decisions.values():
        decided[decision.video].append(decision)
    found: dict[Path, list[Item]] = defaultdict(list)
    for item in findings.items:
        found[item.video].append(item)
    items: dict[str, Item] = {}
    for video in material.recordings:
        offered = _offered(material, findings, ledger, video, found[video], decided[video])
        items |= {item.id: item for item in offered}
    first = {item.id: item for item in material.findings.items}
    for name, decision in ledger.decisions.items():
        if name not in items and decision.video in material.recordings:
            kind = _kind(material, decision.proposal)
            items[name] = first.get(name) or Item(decision.video, kind, decision.subject)
    return items


def lessons_of(items: Mapping[str, Item], ledger: Ledger, material: Material) -> dict[str, Lesson]:
    """Return them for the undecided items that a model proposes, in the order of their ranks."""
    coded = material.experiment.coded if material.experiment else material.recordings.values()
    known = [event for one in coded for event in one.events]
    known += [one.event for one in ledger.decisions.values() if one.event]
    undecided = [
        x for name, x in items.items() if name not in ledger.decisions and x.kind != "coded"
    ]
    ordered = ((item, n) for n, own in enumerate(by_lesson(undecided, known)) for item in own)
    return {item.id: Lesson(rank, stretch) for rank, (item, stretch) in enumerate(ordered)}


def _offered(
    material: Material,
    findings: Findings,
    ledger: Ledger,
    video: Path,
    found: list[Item],
    decided: list[Decision],
) -> Iterator[Item]:
    coded = material.recordings[video]
    # An experiment that has learned from this review has its outcomes among the coded events.
    outcomes = {identity(one.event) for one in decided if one.event}
    judged = Cover(event for one in decided for event in (one.proposal, one.event) if event)
    earlier, watched = Cover(coded.checks), ledger.watched(video)
    if material.skips_coded:
        watched = union([*watched, *coded.watched_spans])

    def is_open(item: Item) -> bool:
        if item.id in ledger.decisions:
            return True
        if item.kind in OF_A_PERSON:
            return identity(item.proposal) not in outcomes
        # A new model finds much the same again, with other times.
        is_again = findings is not material.findings or item.kind == "near"
        is_judged = item.proposal in (judged if is_again else earlier)
        return not (is_judged or lies_mostly_in(watched, item.proposal))

    events = [*coded.events, *(item.proposal for item in found)]
    curves = () if material.mode == "mistakes" else findings.curves.get(video, ())
    near = (e for e in near_misses(curves, events) if not lies_mostly_in(coded.watched_spans, e))
    own = (Item(video, "coded", replace(event, picked=False)) for event in coded.events)
    return filter(is_open, [*own, *(Item(video, "near", event) for event in near), *found])


def _kind(material: Material, proposal: Event | None) -> Kind:
    if proposal is None:
        return "added"
    if material.mode == "clips":
        return "clip"
    if proposal.score == 1 and material.mode in ("coding", "mistakes"):
        return "coded"
    return "false" if material.mode == "mistakes" else "found" if proposal.score >= 0.5 else "near"
