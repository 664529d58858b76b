"""A model that has learned from video alone, applied to each tracked pair that comes near."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from dyadflow.config.parameters import PairParameters, VideoParameters
from dyadflow.config.schema import load_config
from dyadflow.core.chunks import PairViews
from dyadflow.core.events import Event, EventRules
from dyadflow.core.excerpts import Excerpt, Footage, joined_gaps
from dyadflow.inference.scanner import Scanner
from dyadflow.inference.scanning import Scan
from dyadflow.inference.sequences import PlacedSequence, by_video, placed, sequence_for, with_boxes
from dyadflow.io.video.frames import field_of_view

MOST_SHARED = 0.5  # of the shorter of two events, if one person is in both
NO_DIRECTION = (
    "This model has learned from video alone, so it cannot tell the actor from the recipient. The "
    "two are given in the order of their names. To learn that, train with people=PATH too."
)


@dataclass(frozen=True)
class PairByPair(Scanner):
    model: Scanner
    settings: PairParameters = field(default_factory=PairParameters)
    sequences: Mapping[Path, PlacedSequence] = field(default_factory=dict)

    input = "tracked recordings"

    @property
    def parameters(self) -> VideoParameters:  # type: ignore[override]
        return self.model.parameters

    @property
    def labels(self) -> list[str]:
        return self.model.labels

    def background_labels(self, given: Sequence[str] | None = None) -> list[str]:
        return self.model.background_labels(given)

    def with_settings(self, **pair_features: object) -> Self:
        return replace(self, settings=load_config({"pair_features": pair_features}).pair_features)

    @contextmanager
    def on_tracks(
        self, people: Sequence[Path], videos: Sequence[Path], notes: list[str]
    ) -> Iterator[Self]:
        notes.append(NO_DIRECTION)
        # Only the boxes count, so what was assumed in placing them is of no interest.
        with placed(people, self.settings, self.settings.fps, lambda *_: None, [], videos) as found:
            yield replace(self, sequences=by_video(found))

    def watch(
        self,
        video: Path,
        excerpt: Excerpt,
        rules: EventRules,
        on_progress: Callable[[float], object],
        pairs: PairViews | None = None,
    ) -> Scan:
        sequence, footage = sequence_for(video, excerpt, self.sequences), Footage(video, excerpt)
        untracked = sequence.untracked(excerpt, self.seconds_of(footage))
        with sequence.opened() as node:
            views = sequence.views(node, self.settings.view_distance, field_of_view(*footage))
            scan = self.model.watch(video, excerpt, rules, on_progress, views)
            events = with_boxes(_each_person_once(scan.events), node, sequence.clock)
        return scan._replace(events=events, gaps=joined_gaps(sorted([*scan.gaps, *untracked])))


def _each_person_once(events: Iterable[Event]) -> list[Event]:
    """Someone's motion also shows in their view with a bystander, so only the surest pair stays."""
    kept, of_person = [], dict[str, list[Event]]()
    for event in sorted(events, key=lambda one: -one.score):
        who = event.actor, event.recipient
        others = (
            x for name in who for x in of_person.get(name, ()) if (x.actor, x.recipient) != who
        )
        if not any(_are_at_once(event, other) for other in others):
            kept.append(event)
            for name in who:
                of_person.setdefault(name, []).append(event)
    return sorted(kept, key=lambda one: one.start)


def _are_at_once(a: Event, b: Event) -> bool:
    shared = min(a.end, b.end) - max(a.start, b.start)
    return shared >= MOST_SHARED * min(a.end - a.start, b.end - b.start)
