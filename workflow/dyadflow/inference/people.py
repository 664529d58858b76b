"""A model of pairs, applied to new tracks."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import h5py
import numpy as np
import pandas as pd

from dyadflow.config.parameters import PeopleParameters
from dyadflow.config.schema import load_config
from dyadflow.core.arrays import Floats, Ints
from dyadflow.errors import DyadflowError
from dyadflow.evaluation.predictions import SCORE, best_labels, score_columns
from dyadflow.inference.placing import check_units, place_people
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.people import (
    PEOPLE,
    frame_windows,
    has_facings,
    read_around,
)
from dyadflow.method.classifiers.trained import Classifier
from dyadflow.method.pairs.episodes import Episodes
from dyadflow.method.pairs.features import PairFeatures, close_pairs, margin, stacked
from dyadflow.method.pairs.interaction import has_learned_facings

WHO = ["sequence", "person_a", "person_b"]


@dataclass(frozen=True)
class PairModel:
    """A trained classifier of how two tracked people relate, as `load_model` returns it."""

    input = "people"

    parameters: PeopleParameters
    classifier: Classifier

    @property
    def labels(self) -> list[str]:
        """The labels that it knows, in the order of its scores."""
        return self.classifier.labels

    def with_settings(self, **pair_features: Any) -> "PairModel":
        """Return the model for tracks of another `fps`, camera or `max_distance` in metres."""
        settings = self.parameters.pair_features.model_dump()
        if pair_features.get("image_width") or pair_features.get("focal_length"):
            settings["homography"] = None  # which is of another camera, and would go over these
        settings |= pair_features
        settings["context"] = self.parameters.pair_features.context  # the classifier depends on it
        checked = {"pair_features": load_config({"pair_features": settings}).pair_features}
        return PairModel(self.parameters.model_copy(update=checked), self.classifier)

    def predict(self, people: str | PathLike[str]) -> pd.DataFrame:
        """Return a row for each near pair in each frame of a table of people.

        The columns are `sequence`, `frame`, `person_a`, `person_b`, `label`, and the probability
        `score_<label>` of each label.
        """
        return pd.concat(self.predict_in_parts(people), ignore_index=True)

    def predict_in_parts(self, people: str | PathLike[str]) -> Iterator[pd.DataFrame]:
        """Yield those rows by sequence and frame, in bounded memory. The first part is empty."""
        with TemporaryDirectory(prefix="dyadflow-") as folder:
            placed = Output(Path(folder, "people.h5"), {})
            place_people(Path(people), placed, self.parameters.pair_features)
            with hdf5.opened(placed.path, PEOPLE) as file:
                check_units(file, self.parameters.pair_features.fps)
                if has_learned_facings(self.classifier) and not has_facings(file):
                    raise DyadflowError(
                        f"{people} gives no one's facing, and this model has learned from facings. "
                        "Add them, or train a model on a table without them."
                    )
                nobody, no_scores = np.empty(0, int), np.empty((0, len(self.labels)))
                yield self._rows("", [], nobody, nobody, nobody, no_scores)
                for sequence, node in hdf5.named_nodes(file).items():
                    yield from self._of_sequence(sequence, node)

    def _of_sequence(self, sequence: str, node: h5py.Group) -> Iterator[pd.DataFrame]:
        names, parameters = hdf5.text(node["names"]), self.parameters.pair_features
        for window in frame_windows(node):
            people = read_around(node, window, margin(parameters))
            features = PairFeatures(people, parameters)
            for a, b in close_pairs(people, parameters.max_distance, window):
                scores = self.classifier.confidences(stacked(*features(a, b))[:, None])
                who = people.person[a], people.person[b]
                yield self._rows(sequence, names, people.frame[a], *who, scores)

    def _rows(
        self, sequence: str, names: list[str], frame: Ints, a: Ints, b: Ints, scores: Floats
    ) -> pd.DataFrame:
        columns = {
            "sequence": pd.Categorical.from_codes(np.zeros_like(a), [sequence]),
            "frame": frame,
            "person_a": pd.Categorical.from_codes(a, names),
            "person_b": pd.Categorical.from_codes(b, names),
            "label": best_labels(self.labels, scores),
        }
        return pd.DataFrame(columns).join(score_columns(self.labels, scores))


class EpisodeTable:
    """Merges the parts that a model predicts into a table of events."""

    def __init__(self, model: PairModel) -> None:
        self._labels, self._fps = model.labels, model.parameters.pair_features.fps
        self._sequences: dict[str, Episodes] = {}

    def add(self, part: pd.DataFrame) -> None:
        if not len(part):
            return
        if (sequence := part["sequence"].iloc[0]) not in self._sequences:
            people = list(part["person_a"].cat.categories)
            self._sequences[sequence] = Episodes(people, self._labels, self._fps)
        a, b = (part[column].cat.codes.to_numpy(np.int64) for column in WHO[1:])
        scores = part[[SCORE + label for label in self._labels]].to_numpy()
        self._sequences[sequence].add(a, b, part["frame"].to_numpy(), scores)

    def table(self) -> pd.DataFrame:
        """Return them by start, in the columns of a table of pair labels."""
        rows = []
        for sequence, episodes in self._sequences.items():
            for one in episodes.events():
                frames = one.frames(self._fps)
                who = sequence, one.actor, one.recipient
                rows.append((*who, one.label, frames[0], frames[-1], one.score))
        table = pd.DataFrame(
            rows, columns=[*WHO, "label", "start_frame", "end_frame", "confidence"]
        )
        return table.astype(dict.fromkeys([*WHO, "label"], "category"))
