"""A review in progress. A change is on the disk before anything else knows of it."""

from dataclasses import replace
from pathlib import Path
from threading import RLock

from dyadflow.core.events import Event
from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import lies_mostly_in
from dyadflow.core.roles import people_of
from dyadflow.core.spans import difference, intersection, within
from dyadflow.core.times import format_time
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.codings import first_few
from dyadflow.io.annotations.media import MediaFinder
from dyadflow.review.changes import (
    Change,
    ConflictError,
    Outcome,
    Ruling,
    Watching,
    placed,
    tidy,
    verdict_of,
)
from dyadflow.review.corrections import write_corrected_clips
from dyadflow.review.findings import Findings
from dyadflow.review.items import ADDED, OF_A_PERSON, Decision, Item
from dyadflow.review.ledger import Ledger, read_ledger, stamp_of, write_ledger
from dyadflow.review.material import Material
from dyadflow.review.queue import items_of, lessons_of

ELSEWHERE = "That was changed in another tab or program meanwhile, and stays as it was set there."


class Session:
    """Hold `lock` to read several of its attributes at one moment."""

    def __init__(self, material: Material, output: Path, findings: Findings | None = None) -> None:
        self.material, self.output, self.lock = material, output, RLock()
        self.videos = list(material.recordings)
        self.findings = findings or material.findings
        self.ledger, self.items = Ledger(), dict[str, Item]()
        self.labels: list[str] = []
        """In the order of their keys, which stays as labels are added."""
        self.edition = self.revision = 0
        """The first counts the times that the queue was made anew, and the second all changes."""
        self.touched: dict[str, int] = {}
        """The revision in which each item last changed."""
        self._read()

    def apply(self, change: Change) -> None:
        with self.lock:
            self.catch_up()
            ledger = Ledger(dict(self.ledger.recordings), dict(self.ledger.decisions))
            items, labels = dict(self.items), list(self.labels)
            people = self._people()
            for ruling in change.rulings:
                self._rule(ruling, ledger, items, labels, people)
            for watching in change.watchings:
                self._watch(watching, ledger)
            self._refuse_undecided(change, ledger, items)
            write_ledger(self.output, ledger)
            write_corrected_clips(self.material, self.output, ledger)
            self.ledger, self.items, self.labels = ledger, items, labels
            self._stamp, self.revision = stamp_of(self.output), self.revision + 1
            self.touched |= {ruling.id: self.revision for ruling in change.rulings}

    def catch_up(self) -> None:
        """Take in what another program, such as a spreadsheet, has saved to the output."""
        with self.lock:
            if (stamp := stamp_of(self.output)) and stamp != self._stamp:
                self._read()

    def refresh(self, findings: Findings) -> None:
        """Put a new model's findings in the place of the undecided items."""
        with self.lock:
            self.findings = findings
            self.items = items_of(self.material, findings, self.ledger)
            self.lessons = lessons_of(self.items, self.ledger, self.material)
            own = (one.event.label for one in self.ledger.decisions.values() if one.event)
            labels = *self.labels, *self.material.labels, *own, *sorted(findings.labels)
            self.labels = list(dict.fromkeys(labels))
            self.edition, self.touched = self.edition + 1, {}

    def video(self, number: int) -> Path:
        if not 0 <= number < len(self.videos):
            raise DyadflowError(f"There is no video {number}.")
        return self.videos[number]

    def _read(self) -> None:
        stamp = stamp_of(self.output)
        self.ledger = read_ledger(self.output, MediaFinder(self.material.media))
        self._stamp = stamp
        self.refresh(self.findings)

    def _people(self) -> set[str]:
        events = [item.proposal for item in self.items.values()]
        events += [one.event for one in self.ledger.decisions.values() if one.event]
        return {event.actor for event in events}.union(e.recipient for e in events) - {""}

    def _is_prompted(self, video: Path) -> bool:
        return video in self.findings.seen or video in self.material.findings.seen

    def _recording(self, video: Path, ledger: Ledger) -> Recording:
        known = self.material.recordings[video]
        bare = Recording(known.path, fps=known.fps, watched=())
        # A group of the experiment's own may be changed there, and is not to be overruled here.
        group = self.material.findings.seen.get(video, known).group * (not known.watched_spans)
        return ledger.recordings.setdefault(video, replace(bare, group=group))

    def _rule(
        self,
        ruling: Ruling,
        ledger: Ledger,
        items: dict[str, Item],
        labels: list[str],
        people: set[str],
    ) -> None:
        video, name, after = self.video(ruling.video), ruling.id, ruling.after
        item, earlier = items.get(name), ledger.decisions.get(name)
        is_added = item.kind == "added" if item else name.startswith(ADDED)
        if verdict_of(earlier) not in (ruling.before, after) or not (item or is_added):
            raise ConflictError(ELSEWHERE)
        if item and item.video != video:
            raise DyadflowError("An event cannot be moved to another video.")
        if self.material.mode == "clips" and (is_added or after == "rejected"):
            raise DyadflowError("A clip has one label, which can only be kept or changed.")
        proposal, event = item.proposal if item and not is_added else None, None
        if isinstance(after, Outcome):
            current = earlier.event if earlier else None
            tracked = self.material.people.names_in(video)
            event = placed(after.as_event(labels, [*tracked, *people]), [current, proposal])
            _refuse_strangers(event, tracked, [current, proposal])
            labels += [event.label] if event.label not in labels else []
            people |= people_of(event)
        self._recording(video, ledger)
        undecided = Decision(video, proposal, None, picked=False)
        decision = (earlier or undecided).revised(event, self._is_prompted(video))
        if (after if proposal else decision.event or decision.was) is None:
            ledger.decisions.pop(name, None)
            if is_added:
                items.pop(name, None)
        else:
            ledger.decisions[name] = decision
            items.setdefault(name, Item(video, "added", decision.subject))

    def _watch(self, watching: Watching, ledger: Ledger) -> None:
        recording = self._recording(video := self.video(watching.video), ledger)
        before, after = recording.watched or (), tidy(watching.after)
        if tidy(before) not in (tidy(watching.before), after):
            raise ConflictError(ELSEWHERE)
        unaided = difference(before, recording.picked)
        picked = difference(after, unaided) if self._is_prompted(video) else recording.picked
        ledger.recordings[video] = replace(
            recording, watched=after, picked=intersection(picked, after)
        )

    def _refuse_undecided(self, change: Change, ledger: Ledger, items: dict[str, Item]) -> None:
        """Watched time says that nothing else happens, so it would reject them unseen."""
        videos = {self.video(one.video) for one in change.watchings}
        new = {v: difference(ledger.watched(v), self.ledger.watched(v)) for v in videos}
        reopened = {one.id for one in change.rulings if one.after is None}
        for name, item in items.items():
            is_affected = item.video in videos or name in reopened
            if name in ledger.decisions or item.kind == "near" or not is_affected:
                continue
            event = replace(item.proposal, **Outcome.of(item.proposal).model_dump())  # as rounded
            is_inside = bool(within(new.get(item.video, ()), event.start, event.end))
            if name in reopened:
                watched = ledger.watched(item.video)
                is_cut = item.kind in OF_A_PERSON and within(watched, event.start, event.end)
                is_inside = bool(is_cut) or lies_mostly_in(watched, event)
            if is_inside:
                raise ConflictError(
                    f"The {event.label} at {format_time(event.start)} would be undecided in time "
                    "that is marked as watched. Decide it, or take that mark away."
                )


def _refuse_strangers(event: Event, tracked: list[str], earlier: list[Event | None]) -> None:
    """No run could learn from someone who has no track. A coder's own names may stay."""
    known = set(tracked).union(*(people_of(one) for one in earlier if one))
    if tracked and (strangers := people_of(event) - known):
        raise DyadflowError(f"No track is called {min(strangers)!r}, only {first_few(tracked)}.")
