"""What a run on tracked people reads: their tracks with labels, or with coded recordings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from dyadflow.config.schema import Config, EvaluationProtocol
from dyadflow.core.chunks import Block
from dyadflow.core.labels import background_among
from dyadflow.core.recordings import Recording
from dyadflow.core.sequences import USUAL_FPS, Clock, Labelling, Tracked
from dyadflow.datasets.coded_tracks import on_their_clocks
from dyadflow.datasets.sequences import no_tracks, sequences_of
from dyadflow.errors import DyadflowError
from dyadflow.evaluation.blocks import block_folds, by_pair_if_lasting, default_protocol
from dyadflow.io.annotations.pair_labels import has_directions, read_pair_labels
from dyadflow.io.tables.cells import LAST_FRAME
from dyadflow.io.tracks.files import COLLECTIVE_ACTIVITY
from dyadflow.pipeline.cache import StageVersions
from dyadflow.pipeline.held_out import has_pair_labels
from dyadflow.pipeline.keys import ContentKeys, key_of
from dyadflow.pipeline.recordings import (
    CodedRecordings,
    blocks_of,
    coding_of,
    listing_of,
    read_coded,
    teachable,
)
from dyadflow.pipeline.sources import CHANGED, Source
from dyadflow.pipeline.stages import Scope
from dyadflow.pipeline.tracks import Tracks

AS_BOUTS = (
    "No label stands for no interaction, so in finding episodes, a pair without a label counts as "
    "doing nothing. If it is only uncoded, set unlabelled=unused."
)
PAIRS_HELD_OUT = (
    "Most labels last through several blocks of time, so whole pairs were held out. They are of "
    "one sequence, so expect less in another."
)


class Pairing(NamedTuple):
    """Which pairs of which sequences are to be described."""

    labelling: Labelling
    is_directed: bool
    clocks: Mapping[str, Clock]
    labelled: Sequence[Recording] = ()
    """Those of a table of pair labels."""

    def keys(self, tracks: Tracks) -> dict[Scope, str]:
        labels = [(one.name, one.group, coding_of(one)) for one in self.labelled]
        return {Scope.PEOPLE: tracks.key, Scope.PAIRS: key_of(tracks.key, *self[:3], labels)}


class WithTracks(Source):
    tracks: Tracks
    pairing: Pairing

    def pairing_of(self, key: str) -> Pairing:
        if key != self.keys[Scope.PAIRS]:
            raise DyadflowError(CHANGED)
        return self.pairing


class TrackedPeople(WithTracks):
    samples: Sequence[Block]

    def __init__(
        self, config: Config, versions: StageVersions, content_keys: ContentKeys, checkpoints: Any
    ) -> None:
        self.name, self.notes = str(config.people), []
        self.tracks = tracks = Tracks(config, versions, content_keys)
        self._is_by_pair = False
        if has_pair_labels(config):
            coded = self._read_labels(config)
        else:
            coded = tracks.joined_with(read_coded(config, "pairs", False, self.notes), self.notes)
            coded = teachable(coded, ", ".join(config.pairs))
            clocks = {one.name: tracks.clock_of(one) for one in coded}
            self.pairing = Pairing("events", True, clocks)
        self.keys = self.pairing.keys(tracks)
        self.notes += tracks.notes()
        # Their names come first in their keys, so that other labels keep their order in folds.
        self.coded = [replace(x, key=f"{x.name!r} {x.group!r}") for x in coded]
        count = config.folds if config.protocol != "none" else 1
        self.samples = list(blocks_of(self.coded, count, lambda *_: {}, self.keys[Scope.PAIRS]))
        is_of_events = self.pairing.labelling == "events" or self._is_by_pair
        self.protocol = default_protocol(self.samples) if is_of_events else "leave-one-group-out"
        self.listing = self.name, listing_of(self.coded)

    @property
    def listed(self) -> Sequence[Recording]:
        return self.coded

    def folds(self, protocol: EvaluationProtocol, parts: int, seed: int) -> tuple[Any, list[Any]]:
        """Where every sample has a label, a fold that lacks one of them would mislead."""
        if self.pairing.labelling == "frames" and len(self.coded) > 1 and not self._is_by_pair:
            return super().folds(protocol, parts, seed)
        return block_folds(self.samples, protocol, parts, seed)

    def clips_of(self, samples: Iterable[Any]) -> list[str]:
        return []

    def coding_of(self, sample: Any) -> object:
        return coding_of(sample.recording)

    def _read_labels(self, config: Config) -> list[Recording]:
        sequences, fps = self.tracks.sequences, config.pair_features.fps or USUAL_FPS
        source = Path((config.pairs or [self.name])[0]).expanduser()
        files = (one.stated.file.name for one in sequences.values())
        if (is_annotated := all(map(COLLECTIVE_ACTIVITY.fullmatch, files))) == bool(config.pairs):
            raise DyadflowError(
                "pairs: a folder of annotations brings its own labels."
                if is_annotated
                else "pairs: tracks need labels to learn from. Add pairs=PATH."
            )
        clocks = {name: self.tracks.clock(name, one.path) for name, one in sequences.items()}
        if is_annotated:
            from dyadflow.datasets.people import annotated_pairs  # it needs numpy

            labelled = list(annotated_pairs(source, fps))
        else:
            stated = {
                x: Clock(clocks[x].fps, one.stated.first_frame) for x, one in sequences.items()
            }
            labelled = read_pair_labels(source, fps, self.notes, stated)
        coded = on_their_clocks(source, labelled, sequences, clocks)
        are_bouts = config.unlabelled == "negative"
        if config.unlabelled is None and (are_bouts := _look_like_bouts(labelled, config)):
            self.notes.append(AS_BOUTS)
        if are_bouts and len({one.name for one in coded}) < len(coded):
            raise DyadflowError(
                "unlabelled: each sequence must be in one group, to have negatives."
            )
        if not are_bouts and config.protocol != "none" and len(coded) == 1:
            coded = by_pair_if_lasting(coded[0], config.folds)
            self._is_by_pair = len(coded) > 1
            self.notes += [PAIRS_HELD_OUT] * self._is_by_pair
        is_directed = not is_annotated and has_directions(source)
        own = {one.name: clocks[one.name] for one in coded}
        self.pairing = Pairing("bouts" if are_bouts else "frames", is_directed, own, coded)
        return coded


def _look_like_bouts(labelled: Sequence[Recording], config: Config) -> bool:
    """They have times and no label for nothing, and each sequence is in one group."""
    labels = sorted(set().union(*(one.labels for one in labelled)))
    frames = (event.frames(one.fps or USUAL_FPS) for one in labelled for event in one.events)
    return (
        any(one.start > -LAST_FRAME or one.stop <= LAST_FRAME for one in frames)
        and not (config.model.background or background_among(labels))
        and len({one.name for one in labelled}) == len(labelled)
    )


class TrackedRecordings(CodedRecordings, WithTracks):
    def __init__(
        self, config: Config, versions: StageVersions, content_keys: ContentKeys, checkpoints: Any
    ) -> None:
        self.tracks = Tracks(config, versions, content_keys)
        self._filmed: dict[Path, tuple[Tracked, Clock]] = {}
        super().__init__(config, versions, content_keys, checkpoints)

    def sequence_of(self, video: Path) -> tuple[Tracked, Clock]:
        """Return the tracks of a coded recording, or of one that is to be scanned."""
        if video not in self._filmed:
            sequences = self.tracks.sequences.values()
            if not (found := sequences_of([video, Path()], sequences).get(video)):
                raise no_tracks(video, sequences)
            self._filmed[video] = found, self.tracks.clock(found.name, video)
        return self._filmed[video]

    def _read(self, config: Config) -> list[Recording]:
        coded = teachable(self.tracks.joined_with(super()._read(config), self.notes), self.name)
        self._filmed = {
            x.path: (self.tracks.sequences[x.name], self.tracks.clock_of(x)) for x in coded
        }
        self.pairing = Pairing("events", True, {x.name: self.sequence_of(x.path)[1] for x in coded})
        self.keys = self.pairing.keys(self.tracks)
        self.notes += self.tracks.notes()
        return coded

    def _tracks_key(self, video: Path) -> object:
        tracked, clock = self.sequence_of(video)
        return self.tracks.key_of(tracked.name), clock
