"""What a model, or the models of an experiment's folds, put up for review."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from dyadflow.core.curves import Curves
from dyadflow.core.excerpts import Footage
from dyadflow.core.recordings import Recording
from dyadflow.io.artifacts.curves import curves_beside, read_curves
from dyadflow.io.results import HELD_OUT
from dyadflow.review.experiments import Experiment
from dyadflow.review.items import Item
from dyadflow.review.mistakes import mistakes_of_clips, mistakes_of_recordings
from dyadflow.review.people import TrackedPeople


@dataclass(frozen=True)
class Findings:
    items: list[Item] = field(default_factory=list)
    curves: dict[Path, tuple[Curves, ...]] = field(default_factory=dict)
    seen: dict[Path, Recording] = field(default_factory=dict)
    """The videos that it went through."""
    clips: dict[str, tuple[Footage, Path | None]] = field(default_factory=dict)
    """By the id of its item, each clip that was mistaken and the model that did so."""

    @property
    def labels(self) -> set[str]:
        scored = {label for own in self.curves.values() for one in own for label in one.scores}
        return scored | {item.guess.label for item in self.items}

    @classmethod
    def of_scan(cls, found: Sequence[Recording]) -> Self:
        seen = by_path(found)
        items = [Item(video, "found", event) for video, one in seen.items() for event in one.events]
        return cls(items, {video: one.curves for video, one in seen.items()}, seen)


def held_out(experiment: Experiment, tested: Experiment, people: TrackedPeople) -> Findings:
    if not experiment.is_of_clips:
        items = list(mistakes_of_recordings(experiment, tested, people.video_of))
        curves = read_curves(curves_beside(tested.folder / HELD_OUT))
        at_home = {
            people.video_of(video): tuple(
                one._replace(model=str(tested.home / one.model)) for one in own
            )
            for video, own in curves.items()
        }
        return Findings(items, at_home, by_path(people.as_reviewed(experiment.coded)))
    findings = Findings()
    for item, clip, model in mistakes_of_clips(experiment, tested):
        findings.items.append(item)
        findings.seen[item.video] = clip.recording
        findings.clips[item.id] = Footage(clip.path, clip.excerpt), model
    return findings


def scanned(table: Path, found: Sequence[Recording], people: TrackedPeople) -> Findings:
    curves = read_curves(curves_beside(table.absolute()))
    if people.of:
        found = [replace(one, path=people.video_of(one.path)) for one in found]
        curves = {people.video_of(video): own for video, own in curves.items()}
    return replace(Findings.of_scan(found), curves=curves)


def by_path(recordings: Iterable[Recording]) -> dict[Path, Recording]:
    return {one.path.resolve(): one for one in recordings}
