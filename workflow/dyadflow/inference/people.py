"""A model of pairs, applied to new tracks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd

from dyadflow.config.parameters import PeopleParameters
from dyadflow.config.schema import load_config
from dyadflow.core.arrays import Floats
from dyadflow.core.events import Event
from dyadflow.core.pairs import PairRows
from dyadflow.core.people import People
from dyadflow.core.sequences import USUAL_FPS, Clock, Labelling
from dyadflow.errors import DyadflowError
from dyadflow.evaluation.predictions import score_columns
from dyadflow.inference.sequences import PlacedSequence, placed
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.people import frame_windows, has_facings, read_people
from dyadflow.method.classifiers.trained import Classifier
from dyadflow.method.pairs.detector import PairDetector, has_learned_facings
from dyadflow.method.pairs.features import Recipe, features_around, stacked
from dyadflow.method.pairs.lanes import LaneBuilder
from dyadflow.method.pairs.near import close_pairs, nearest_pairs

WHO = ["sequence", "person_a", "person_b"]
EPISODE_COLUMNS = ["label", "start_frame", "end_frame", "confidence"]

Scored = Iterator[tuple[PairRows, Floats]]


@dataclass(frozen=True)
class PairModel:
    """A trained model of how two tracked people relate, as `load_model` returns it."""

    input = "people"

    parameters: PeopleParameters
    recipe: Recipe
    detector: PairDetector
    labelling: Labelling
    fps: float | None = None
    """The rate of any tracks that it is given, whatever their files say."""

    @property
    def labels(self) -> list[str]:
        """The labels that it knows, in the order of its scores."""
        return self.detector.labels

    @property
    def classifier(self) -> Classifier:
        return self.detector.scorer.classifier

    def with_settings(self, **pair_features: Any) -> "PairModel":
        """Return the model for tracks of another `fps`, camera or `max_distance` in metres."""
        settings = self.parameters.pair_features.model_dump()
        if pair_features.get("image_width") or pair_features.get("focal_length"):
            settings["homography"] = None  # which is of another camera, and would go over these
        checked = load_config({"pair_features": settings | pair_features}).pair_features
        parameters = self.parameters.model_copy(update={"pair_features": checked})
        fps = checked.fps if "fps" in pair_features else self.fps
        return replace(self, parameters=parameters, fps=fps)

    def predict(self, people: str | PathLike[str]) -> pd.DataFrame:
        """Return a row for each near pair in each frame of a tracker's file, or a folder of them.

        The columns are `sequence`, `frame`, `person_a`, `person_b`, `label`, and the probability
        `score_<label>` of each label.
        """
        return pd.concat(self.predict_in_parts(people), ignore_index=True)

    def predict_in_parts(
        self,
        people: str | PathLike[str],
        on_episodes: Callable[[pd.DataFrame], object] | None = None,
        notes: list[str] | None = None,
    ) -> Iterator[pd.DataFrame]:
        """Yield those rows by sequence and frame, in bounded memory. The first part is empty.

        `on_episodes` is given each sequence's episodes, and `notes` gets what was assumed.
        """
        with self.sequences([Path(people)], [] if notes is None else notes) as sequences:
            nobody = PairRows([], Clock(USUAL_FPS), *[np.empty(0, int)] * 3)
            yield self._rows("", nobody, np.empty((0, len(self.labels), 2)), [])
            for one in sequences:
                with one.opened() as node:
                    yield from self._of_sequence(one, node, on_episodes)

    def episodes(self, people: str | PathLike[str], notes: list[str] | None = None) -> pd.DataFrame:
        """Return who does what, and from which frame to which, by sequence and start."""
        tables = [self.episode_table("", Clock(USUAL_FPS), [])]
        with self.sequences([Path(people)], [] if notes is None else notes) as sequences:
            for one in sequences:
                with one.opened() as node:
                    events = self._events(self.lanes(node, one.clock))
                tables.append(self.episode_table(one.name, one.clock, events))
        return pd.concat([one for one in tables if len(one)] or tables[:1], ignore_index=True)

    def sequences(
        self, sources: Sequence[Path], notes: list[str], videos: Sequence[Path] = ()
    ) -> AbstractContextManager[list[PlacedSequence]]:
        """Place the people as in training, for the length of a `with` block."""
        return placed(sources, self.parameters.pair_features, self.fps, self.check, notes, videos)

    def check(self, source: Path, file: h5py.File) -> None:
        """Refuse tracks that lack what it has learned from."""
        node = next(iter(file.values()))
        parts = set(hdf5.text(node["parts"]) if "parts" in node else ())
        if lacking := [x for own in self.recipe.parts.values() for x in own if x not in parts]:
            raise DyadflowError(
                f"{source} lacks keypoints that this model has learned from: {', '.join(lacking)}. "
                "If they have other names there, say so with --keypoints."
            )
        if has_learned_facings(self.classifier) and not has_facings(file):
            raise DyadflowError(
                f"{source} gives no one's facing, and this model has learned from facings. "
                "Add them, or train a model on a table without them."
            )

    def lanes(
        self,
        node: h5py.Group,
        clock: Clock,
        on_progress: Callable[[float], object] = lambda seconds: None,
    ) -> LaneBuilder:
        """Return the scores over time of the pairs in which it seeks events."""
        builder = self.detector.builder(clock)
        for rows, scores in self._scored(node, clock, self.detector.episodes.complete):
            builder.add(rows, scores)
            on_progress(clock.seconds(float(rows.frame[-1])))
        return builder

    def confidences(self, scores: Floats) -> Floats:
        """Return (pairs, labels). Those of pair labels say which fits best, so they sum to 1."""
        sums = scores.sum(axis=2)
        return np.asarray(
            sums / sums.sum(axis=1, keepdims=True) if self.labelling == "bouts" else sums
        )

    def episode_table(self, sequence: str, clock: Clock, events: Sequence[Event]) -> pd.DataFrame:
        spans = ((one, clock.frames(one.start, one.end)) for one in events)
        rows = [
            (
                sequence,
                e.actor,
                e.recipient,
                e.label,
                own.start,
                max(own.stop - 1, own.start),
                e.score,
            )
            for e, own in spans
        ]
        who = ["sequence", "actor", "recipient"] if self.recipe.directed else WHO
        table = pd.DataFrame(rows, columns=[*who, *EPISODE_COLUMNS])
        return table.astype(dict.fromkeys([*who, "label"], "category"))

    def _events(self, lanes: LaneBuilder) -> list[Event]:
        return self.detector.events(self.detector.judged(lanes))

    def _of_sequence(
        self,
        sequence: PlacedSequence,
        node: h5py.Group,
        on_episodes: Callable[[pd.DataFrame], object] | None,
    ) -> Iterator[pd.DataFrame]:
        clock, is_complete = sequence.clock, self.detector.episodes.complete
        events, builder = [], self.detector.builder(clock)
        if self.labelling == "events" or (on_episodes and not is_complete):
            events = self._events(self.lanes(node, clock))
        for rows, scores in self._scored(node, clock, every_pair=True):
            if on_episodes and is_complete:
                builder.add(rows, scores)
            yield self._rows(sequence.name, rows, scores, events)
        if on_episodes:
            on_episodes(self.episode_table(sequence.name, clock, events or self._events(builder)))

    def _scored(self, node: h5py.Group, clock: Clock, every_pair: bool) -> Scored:
        names, reach = hdf5.text(node["names"]), self.parameters.pair_features.max_distance
        near = close_pairs if every_pair else partial(nearest_pairs, fps=clock.fps)
        is_blind = self.recipe.infer_facing and not has_learned_facings(self.classifier)

        def read(frames: range) -> People:
            people = read_people(node, frames)
            return replace(people, facing=np.full(len(people), np.nan)) if is_blind else people

        for window in frame_windows(node):
            people, features = features_around(read, window, self.recipe, clock.fps)
            for a, b in near(people, reach, window):
                rows = PairRows(names, clock, people.person[a], people.person[b], people.frame[a])
                yield rows, self.detector.scorer(stacked(*features(a, b)))

    def _rows(
        self, sequence: str, rows: PairRows, scores: Floats, events: Sequence[Event]
    ) -> pd.DataFrame:
        best = (confidences := self.confidences(scores)).argmax(axis=1)
        there, back = scores[np.arange(len(rows)), best].T
        actor = np.where(there >= back, rows.a, rows.b)
        if self.labelling == "events":  # only the smoothing tells whether anything happens
            best[:] = len(self.labels)
            first, last = rows.clock.seconds(rows.frame[[0, -1]] + 0.5) if len(rows) else (0, 0)
            current = (one for one in events if one.start <= last and first <= one.end)
            for event in sorted(current, key=lambda one: one.score):
                own = rows.of(event)
                best[own], actor[own] = self.labels.index(event.label), rows.number[event.actor]
        labels = [*self.labels, *[""] * (self.labelling == "events")]
        table = rows_table(sequence, rows).assign(label=pd.Categorical.from_codes(best, labels))
        if self.recipe.directed:
            has_actor = np.append(self.detector.episodes.directed, False)[best]
            codes = np.where(has_actor, actor, len(rows.names))
            table["actor"] = pd.Categorical.from_codes(codes, [*rows.names, ""])
        return table.join(score_columns(self.labels, confidences))


def rows_table(sequence: str, rows: PairRows) -> pd.DataFrame:
    columns = {
        "sequence": pd.Categorical.from_codes(np.zeros_like(rows.a), [sequence]),
        "frame": rows.frame,
        "person_a": pd.Categorical.from_codes(rows.a, rows.names),
        "person_b": pd.Categorical.from_codes(rows.b, rows.names),
    }
    return pd.DataFrame(columns)
