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

from dyadflow.arrays import Floats, Ints
from dyadflow.config import load_config
from dyadflow.evaluation.answers import SCORE, best_labels, score_columns
from dyadflow.method.classifier import Classifier
from dyadflow.method.pairs.episodes import Episodes
from dyadflow.method.pairs.features import PairFeatures, margin, stacked
from dyadflow.method.pairs.proximity import close_pairs
from dyadflow.parameters import PairParameters, Parameters
from dyadflow.steps import people as people_step
from dyadflow.storage import hdf5
from dyadflow.storage.people_file import read_around, windows

WHO = ["sequence", "person_a", "person_b"]
LONGEST_GAP = 1.0  # seconds in which a pair may be unseen without ending its episode


@dataclass(frozen=True)
class PairModel:
    input = "people"

    parameters: Parameters
    classifier: Classifier

    def with_settings(self, **pair_features: Any) -> "PairModel":
        """Return the model for tracks of another `fps`, camera or `max_distance`."""
        given = self.parameters.pair_features.model_dump() | pair_features
        given["context"] = self.parameters.pair_features.context  # the classifier depends on it
        checked = {"pair_features": load_config({"pair_features": given}).pair_features}
        return PairModel(self.parameters.model_copy(update=checked), self.classifier)

    def predict(self, people: str | PathLike[str]) -> pd.DataFrame:
        """Return a row for each pair and frame: who, when, the label and the confidences."""
        return pd.concat(self.predict_in_parts(people), ignore_index=True)

    def predict_in_parts(self, people: str | PathLike[str]) -> Iterator[pd.DataFrame]:
        """Yield those rows by sequence and frame, in bounded memory. The first part is empty."""
        with TemporaryDirectory(prefix="dyadflow-") as folder:
            people_step.run(Path(folder, "people.h5"), Path(people), self.parameters)
            nobody, no_scores = np.empty(0, int), np.empty((0, len(self.classifier.labels)))
            yield self._rows("", [], nobody, nobody, nobody, no_scores)
            with hdf5.opened(Path(folder, "people.h5"), "people") as file:
                for sequence, group in hdf5.named_groups(file).items():
                    yield from self._of_sequence(sequence, group, self.parameters.pair_features)

    def _of_sequence(
        self, sequence: str, group: h5py.Group, given: PairParameters
    ) -> Iterator[pd.DataFrame]:
        names = hdf5.text(group["names"])
        for window in windows(group):
            people = read_around(group, window, margin(given))
            features = PairFeatures(people, given)
            for a, b in close_pairs(people, given.max_distance, window):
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
            "label": best_labels(self.classifier.labels, scores),
        }
        return pd.DataFrame(columns).join(score_columns(self.classifier.labels, scores))


class Timeline:
    """Merges the parts that a model predicts into episodes."""

    def __init__(self, model: PairModel) -> None:
        self._labels = model.classifier.labels
        self._gap = round(LONGEST_GAP * model.parameters.pair_features.fps)
        self._sequences: dict[str, tuple[list[str], Episodes]] = {}

    def add(self, part: pd.DataFrame) -> None:
        if not len(part):
            return
        if (sequence := part["sequence"].iloc[0]) not in self._sequences:
            self._sequences[sequence] = list(part["person_a"].cat.categories), Episodes(self._gap)
        a, b = (part[column].cat.codes.to_numpy(np.int64) for column in WHO[1:])
        scores = part[[SCORE + label for label in self._labels]].to_numpy()
        self._sequences[sequence][1].add(a, b, part["frame"].to_numpy(), scores)

    def episodes(self) -> pd.DataFrame:
        """Return them by start, in the columns of a table of pair labels."""
        rows = []
        for sequence, (names, episodes) in self._sequences.items():
            for one in sorted(episodes.found, key=lambda one: (one.start, one.a, one.b)):
                who, what = (names[one.a], names[one.b]), self._labels[one.label]
                confidence = one.total_confidence / one.frames
                rows.append((sequence, *who, what, one.start, one.end, confidence))
        table = pd.DataFrame(
            rows, columns=[*WHO, "label", "start_frame", "end_frame", "confidence"]
        )
        return table.astype(dict.fromkeys([*WHO, "label"], "category"))
