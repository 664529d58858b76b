"""A simulated reviewer, and the training and scanning of a review done in memory."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

import h5py

from dyadflow.config.parameters import DictionaryParameters, VideoParameters
from dyadflow.config.schema import load_config
from dyadflow.core.chunks import NEAR, joined_watch
from dyadflow.core.events import Event, EventRules
from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import as_trained, with_implied_checks
from dyadflow.core.spans import ALWAYS, Spans, difference, intersection, union, within
from dyadflow.inference.recordings import RecordingModel
from dyadflow.io.annotations.media import video_stem
from dyadflow.io.annotations.recordings import read_recordings, write_recordings
from dyadflow.io.artifacts.clips import DESCRIPTORS, read_descriptors
from dyadflow.io.artifacts.views import list_views, read_watch
from dyadflow.method.coding.dictionary import learn_dictionaries
from dyadflow.method.detection.lanes import SliceEncoder, steps_of
from dyadflow.method.detection.targets import Tape
from dyadflow.method.detection.training import train_detector
from dyadflow.pipeline.steps.detection import slices_in
from dyadflow.review.changes import Change, Outcome, Ruling, Verdict, Watching
from dyadflow.review.experiments import Experiment
from dyadflow.review.findings import Findings
from dyadflow.review.items import Item
from dyadflow.review.lessons import AROUND
from dyadflow.review.material import Material
from dyadflow.review.session import Session

RECOGNISED = 0.5  # of the shorter of a proposal and a true event, which they have to share


class Footage:
    """An experiment's recordings, coded with a dictionary that is learned from some of them."""

    def __init__(self, experiment: Experiment, seen: Sequence[Recording]) -> None:
        config = load_config(experiment.config)
        with h5py.File(experiment.folder / "descriptors.h5") as links:
            files = {
                name: experiment.folder / links.get(name, getlink=True).filename for name in links
            }
        chunks = {
            one.path: [
                f for name, f in files.items() if name.startswith(f"{video_stem(one.path)} at ")
            ]
            for one in experiment.coded
        }
        views = [
            (f, v.name)
            for one in seen
            for f in chunks[one.path]
            for v in list_views(f, DESCRIPTORS)
        ]
        clips = (read_descriptors(*view) for view in views)
        self._parameters = config.part(VideoParameters)
        self._words = learn_dictionaries(
            clips, len(views), config.part(DictionaryParameters), config.seed
        )
        self._encoder = SliceEncoder.of(self._words, self._parameters)
        self._slices, self._watches = {}, {}
        for path, own in chunks.items():
            self._slices[path] = [
                view for f in own for view in slices_in(f, None, self._encoder, ALWAYS)
            ]
            self._watches[path] = joined_watch([read_watch(file, DESCRIPTORS) for file in own])
        self._models: dict[tuple[Recording, ...], RecordingModel] = {}

    def trained(self, recordings: Sequence[Recording]) -> RecordingModel:
        if (key := tuple(recordings)) not in self._models:
            tapes = list(map(self._tape, with_implied_checks(list(map(as_trained, recordings)))))
            detector = train_detector(tapes, self._encoder.size, self._parameters)
            self._models[key] = RecordingModel(self._parameters, self._words, detector, 0)
        return self._models[key]

    def scanned(self, model: RecordingModel, one: Recording) -> Recording:
        scan = model.search(
            self._slices[one.path], 0, lambda: self._watches[one.path], EventRules()
        )
        return Recording(one.path, events=tuple(scan.events), curves=scan.curves)

    def _tape(self, one: Recording) -> Tape:
        watched, end = one.watched_spans, self._watches[one.path].reached
        views = [
            v
            for v in self._slices[one.path]
            if within(watched, v.segment.start - NEAR, v.segment.end + NEAR)
        ]
        steps = partial(steps_of, views, 0, lambda: end)
        return Tape(
            steps, one.events, watched, str(one.path), False, one.partly, one.checks, one.picked
        )


class Reviewer:
    """Plays each item once, and gives a true event that it shows its right label and ends."""

    def __init__(self, first: Recording, pool: Sequence[Recording], folder: Path) -> None:
        self.played = 0.0
        """In seconds, where footage counts again for each item that shows it."""
        self._seen: dict[Path, Spans] = defaultdict(tuple)
        self._truth = {one.path.resolve(): one for one in pool}
        self._given: set[tuple[Path, Event]] = set()
        self._sources = [folder / "coded.csv", folder / "reviewed.csv"]
        write_recordings(self._sources[0], [first])
        recordings = {video: Recording(one.path, watched=()) for video, one in self._truth.items()}
        recordings[first.path.resolve()] = first
        self._session = Session(
            Material([], [], "scan", recordings, Findings(), None, []), self._sources[1]
        )

    @property
    def seconds(self) -> float:
        """How much of the footage it has seen."""
        return sum(map(_length, self._seen.values()))

    def refresh(self, scanned: Iterable[Recording]) -> None:
        self._session.refresh(Findings.of_scan(list(scanned)))

    def review(self, order: str, until: float) -> None:
        session = self._session
        stretches = [
            [session.items[name] for name in names]
            for _, names in groupby(session.lessons, lambda name: session.lessons[name].stretch)
        ]
        if order == "score":
            found = (one for own in stretches for one in own if one.kind == "found")
            stretches = [[one] for one in sorted(found, key=lambda one: -one.proposal.score)]
        for items in stretches:
            if self.seconds >= until:
                break
            seen = union(span for item in items for span in self._judge(item))
            if order == "lesson":
                self._complete(items[0].video, seen)

    def taught(self) -> list[Recording]:
        return read_recordings(self._sources)

    def _judge(self, item: Item) -> Spans:
        event = self._answer(item)
        self._rule(item.video, item.id, event)
        return self._watch(item.video, [item.proposal, *([event] if event else [])])

    def _complete(self, video: Path, seen: Spans) -> None:
        """Answer the page's question: add what else happens in the stretch, and mark it."""
        session, truth = self._session, self._truth[video]
        undecided = union(
            (one.proposal.start, one.proposal.end)
            for name, one in session.items.items()
            if one.video == video and one.kind == "found" and name not in session.ledger.decisions
        )
        before = session.ledger.watched(video)
        spans = difference(intersection(seen, truth.watched_spans), union([*undecided, *before]))
        if _length(spans) <= _length(seen) / 2:
            return
        for event in truth.events:
            if (video, event) not in self._given and within(spans, event.start, event.end):
                self._given.add((video, event))
                self._rule(video, f"added-{len(self._given)}", event)
                self._watch(video, [event])
        marked = Watching(
            video=session.videos.index(video), before=[*before], after=[*before, *spans]
        )
        session.apply(Change(watchings=[marked]))

    def _rule(self, video: Path, name: str, event: Event | None) -> None:
        after: Verdict = Outcome.of(event) if event else "rejected"
        ruling = Ruling(id=name, video=self._session.videos.index(video), before=None, after=after)
        self._session.apply(Change(rulings=[ruling]))

    def _watch(self, video: Path, events: Iterable[Event]) -> Spans:
        spans = union((max(one.start - AROUND, 0), one.end + AROUND) for one in events)
        self._seen[video] = union([*self._seen[video], *spans])
        self.played += _length(spans)
        return spans

    def _answer(self, item: Item) -> Event | None:
        offered = item.proposal

        def shared(event: Event) -> float:
            shorter = min(one.end - one.start for one in (event, offered)) or 1
            return (min(event.end, offered.end) - max(event.start, offered.start)) / shorter

        shown = [one for one in self._truth[item.video].events if shared(one) >= RECOGNISED]
        new = [one for one in shown if (item.video, one) not in self._given]
        if not new:
            return None
        event = max(new, key=lambda one: (one.label == offered.label, shared(one)))
        self._given.add((item.video, event))
        return event


def _length(spans: Spans) -> float:
    return sum(end - start for start, end in spans)
