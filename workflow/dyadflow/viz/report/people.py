"""Some frames from above: the people, their headings, and the relations that were predicted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd

from dyadflow.core.matching import may_be_one
from dyadflow.core.recordings import Recording
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.pairs import PAIRS, read_rows
from dyadflow.io.artifacts.people import PEOPLE, read_people
from dyadflow.io.results import PAIRS_FILE, PEOPLE_FILE
from dyadflow.method.pairs.bouts import bouts_of, widened

NOTHING = "(no event)"
MOST_SCENES, MOST_EVENTS = 6, 50
MOST_PEOPLE = 30
LINKS_A_PERSON = 2  # to the nearest others; every pair would hide the people
SIZE, RIM, ARROW = 300, 26, 19  # in the picture's units
LEAST_METRES = 4.0


@dataclass(frozen=True)
class Figure:
    name: str
    place: complex
    """In the picture: x to the right and y down."""
    gaze: complex
    """From there to the tip of its arrow; 0 if the heading is unknown."""

    @property
    def wing(self) -> complex:
        """From there to a corner of the arrow's base."""
        return self.gaze * 0.35j


@dataclass(frozen=True)
class Link:
    a: Figure
    b: Figure
    label: str
    predicted: str


@dataclass(frozen=True)
class Scene:
    sequence: str
    frame: int
    metre: float
    figures: list[Figure]
    links: list[Link]


def people_sections(predictions: pd.DataFrame, folder: Path) -> dict[str, Any]:
    """Return what the page shows of an evaluation on pairs."""
    scenes = list(_scenes(predictions, folder)) if len(predictions) else []
    labels = sorted({*predictions["label"].unique(), *predictions["predicted"].unique()})
    return {"scenes": scenes, "scene_size": SIZE, "scene_labels": labels}


def moments_of(compared: Sequence[tuple[Recording, Recording]], folder: Path) -> pd.DataFrame:
    """Return the middles of some true events and what was found there, as predictions."""
    rows = []
    with hdf5.opened(folder / PAIRS_FILE, PAIRS) as file:
        nodes = hdf5.named_nodes(file)
        for truth, found in (one for one in compared if one[0].name in nodes):
            pairs = read_rows(node := nodes[truth.name])
            some = truth.events[:: 1 + len(truth.events) // MOST_EVENTS]
            some = tuple(x for x in some if {x.actor, x.recipient} <= {*pairs.names, ""})
            for event, _ in bouts_of(some, pairs, node["distance"][()]):
                if len(own := pairs.of(widened(event))):
                    time = pairs.clock.seconds(frame := int(pairs.frame[own[len(own) // 2]]))
                    there = (
                        x for x in found.events if x.start <= time < x.end and may_be_one(x, event)
                    )
                    said = min((x.label for x in there), key=event.label.__ne__, default=NOTHING)
                    rows.append(
                        (truth.name, frame, event.actor, event.recipient, event.label, said)
                    )
    return pd.DataFrame(
        rows, columns=["sequence", "frame", "person_a", "person_b", "label", "predicted"]
    )


def _scenes(predictions: pd.DataFrame, folder: Path) -> Iterator[Scene]:
    """Choose frames by their true labels, so that together they show many; then draw them."""
    keys = [predictions["sequence"], predictions["frame"]]
    counts = (
        predictions.groupby([*keys, predictions["label"]], observed=True)
        .size()
        .unstack(fill_value=0)
    )
    shares = counts.div(counts.sum(axis=1), axis=0) ** 0.5
    novelty = pd.Series(1.0, counts.columns)
    with hdf5.opened(folder / PEOPLE_FILE, PEOPLE) as file:
        nodes = hdf5.named_nodes(file)
        for _ in range(min(MOST_SCENES, predictions["sequence"].nunique())):
            merit = (shares * novelty).sum(axis=1)
            best = merit.index[merit == merit.max()]
            sequence, frame = best[len(best) // 2]
            novelty *= 0.1 ** shares.loc[sequence, frame]
            shares = shares.drop(sequence, level="sequence")
            pairs = predictions[(keys[0] == sequence) & (keys[1] == frame)]
            yield _scene(nodes[sequence], sequence, int(frame), pairs)


def _scene(node: h5py.Group, sequence: str, frame: int, pairs: pd.DataFrame) -> Scene:
    people, names = read_people(node, range(frame, frame + 1)), np.array(hdf5.text(node["names"]))
    labelled = np.isin(names[people.person], [*pairs["person_a"], *pairs["person_b"]])
    nearness = abs(people.place - people.place[labelled][0])
    people = people[np.lexsort((nearness, ~labelled))[:MOST_PEOPLE]]

    low, high = people.position.min(axis=0), people.position.max(axis=0)
    metre = (SIZE - 2 * RIM) / max(*(high - low), LEAST_METRES)
    places = (people.place - complex(*(low + high) / 2)).conj() * metre + SIZE * (0.5 + 0.5j)
    figures = {
        name: Figure(name, place, gaze.conjugate() * ARROW)
        for name, place, gaze in zip(
            names[people.person].tolist(), places, people.gaze, strict=True
        )
    }
    rows = pairs[["person_a", "person_b", "label", "predicted"]].itertuples(index=False)
    links = [
        Link(figures[a], figures[b], *rest) for a, b, *rest in rows if {a, b} <= figures.keys()
    ]
    shown, degrees = [], dict.fromkeys(figures, 0)
    for link in sorted(links, key=lambda link: abs(link.a.place - link.b.place)):
        if min(degrees[link.a.name], degrees[link.b.name]) < LINKS_A_PERSON:
            shown.append(link)
            degrees[link.a.name] += 1
            degrees[link.b.name] += 1
    return Scene(sequence, frame, metre, list(figures.values()), shown)
