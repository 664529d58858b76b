"""Pair labels: who relates how to whom, and when."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from dyadflow.data.clip import Clip
from dyadflow.data.spellings import Spellings
from dyadflow.errors import DyadflowError, listed
from dyadflow.storage.tables import read_table

REQUIRED = ("sequence", "person_a", "person_b", "label")
LAST_FRAME = 2**31 - 1
FRAME = re.compile(r"-?\d+(\.00?|(\.\d+)?[eE]\+?\d+)?")  # not 1.000, which may be a thousand


@dataclass(frozen=True, order=True)
class Relation:
    sequence: str
    a: str
    b: str
    start: int
    end: int
    """The last frame."""
    label: str
    group: str
    source: str = field(default="", compare=False)
    """Its file and row, for messages."""


@dataclass(frozen=True)
class Recording(Clip):
    """What a fold takes or leaves whole: the labelled pairs of one sequence (`name`) and group."""

    held: frozenset[str] = frozenset()

    @property
    def labels(self) -> frozenset[str]:
        return self.held


def read_relations(path: Path) -> list[Relation]:
    """Read a table of pair labels. Rows that continue one another are joined."""
    rows = read_table(path, REQUIRED)
    if not rows:
        raise DyadflowError(f"{path} lists no pairs.")
    columns = [*REQUIRED, *(["group"] if any(row.get("group") for row in rows.values()) else [])]
    relations, faults, spellings = [], [], Spellings()
    for number, row in rows.items():
        causes = [f"the {column} is empty" for column in columns if not row[column]]
        group = spellings.of("group", row["group"], causes) if "group" in columns else ""
        label = spellings.of("label", row["label"], causes)
        start = _frame(row, "start_frame", -LAST_FRAME, causes)
        end = _frame(row, "end_frame", LAST_FRAME, causes)
        a, b = sorted((row["person_a"], row["person_b"]))
        causes += ["end_frame is before start_frame"] if end < start else []
        causes += [f"person {a} is paired with themself"] if a and a == b else []
        faults += [f"row {number}: {cause}" for cause in causes]
        sequence, source = row["sequence"], f"row {number}"
        relations.append(Relation(sequence, a, b, start, end, label, group or sequence, source))
    joined = [] if faults else _joined(relations, faults)
    if faults:
        raise DyadflowError(listed(f"{path} has faults:", faults))
    return joined


def _frame(row: dict[str, str], column: str, default: int, causes: list[str]) -> int:
    if not (text := row.get(column, "")):
        return default
    if FRAME.fullmatch(text) and abs(frame := float(text)) <= LAST_FRAME and frame.is_integer():
        return int(frame)
    causes.append(f"the {column} {row[column]!r} is no frame number")
    return default


def _joined(relations: list[Relation], faults: list[str]) -> list[Relation]:
    joined: list[Relation] = []
    for one in sorted(relations):
        last = joined[-1] if joined else one
        same_pair = joined and (last.sequence, last.a, last.b) == (one.sequence, one.a, one.b)
        agree = (last.label, last.group) == (one.label, one.group)
        if same_pair and agree and one.start <= last.end + 1:
            joined[-1] = replace(last, end=max(last.end, one.end))
        elif same_pair and one.start <= last.end:
            faults.append(
                f"{one.source}: {one.a} and {one.b} have another label or group in those frames "
                f"(from {last.source}). Both start_frame and end_frame count as inside"
            )
        else:
            joined.append(one)
    return joined
