"""What a review starts from: its recordings, their people, and what a model found."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from dyadflow.core.recordings import Recording
from dyadflow.io.annotations.recordings import (
    read_recordings,
)
from dyadflow.io.results import HELD_OUT, PREDICTED, SCANNED
from dyadflow.review.experiments import Experiment
from dyadflow.review.findings import Findings, held_out, scanned
from dyadflow.review.people import TrackedPeople

Mode = Literal["scan", "coding", "videos", "mistakes", "clips"]


@dataclass(frozen=True)
class Material:
    sources: Sequence[Path]
    media: Sequence[Path]
    mode: Mode
    recordings: dict[Path, Recording]
    """By their resolved paths, with what people coded in them before this review."""
    findings: Findings
    experiment: Experiment | None
    notes: list[str]
    skips_coded: bool = True
    """Whether a model's events in time that a person has coded stay out of the queue."""
    people: TrackedPeople = field(default_factory=TrackedPeople)

    @property
    def learns_from_tracks(self) -> bool:
        return self.experiment.has_tracks if self.experiment else bool(self.people.of)

    @property
    def explains(self) -> bool:
        """Whether the motion behind a mistake can be shown, as for a model of video alone."""
        return self.mode in ("mistakes", "clips") and not self.learns_from_tracks

    @property
    def labels(self) -> list[str]:
        known = self.findings.labels | (self.experiment.labels if self.experiment else set())
        return sorted(known.union(*(one.labels for one in self.recordings.values())))

    def findings_in(self, results: Path) -> Findings | None:
        """Return those that a retraining has left in that folder, if it has."""
        table = {"mistakes": HELD_OUT, "clips": PREDICTED}.get(self.mode, SCANNED)
        if not (results / table).is_file():
            return None
        if self.experiment and table != SCANNED:
            return held_out(self.experiment, Experiment(results, self.media), self.people)
        found = read_recordings(results / SCANNED, need_media=False)
        again = scanned(results / SCANNED, found, self.people)
        kept = [item for item in self.findings.items if item.video not in again.seen]
        return replace(
            again, items=[*again.items, *kept], curves=self.findings.curves | again.curves
        )
