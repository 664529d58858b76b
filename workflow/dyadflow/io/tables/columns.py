"""The times and crops in a table's rows. A column that may hold one is used or refused."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from dyadflow.core.excerpts import Box
from dyadflow.core.times import parse_time
from dyadflow.errors import DyadflowError
from dyadflow.io.tables.cells import (
    FRAME,
    LAST_FRAME,
    THOUSANDS,
    doubtful_marks,
    is_unclear,
    number,
    plain_numbers,
)
from dyadflow.io.tables.headings import CROP_WORDS, SIDES, is_note, meaning_of, unit_in
from dyadflow.io.tables.rows import unused_columns

TIMES = ("start", "end", "duration")
SECONDS_IN = {"seconds": 1, "milliseconds": 0.001, "minutes": 60}
NUMERIC = re.compile(r"(?=.*\d)([\W\d]|[efhmsx]|px|to|(?:sec|min)(?:ond|ute)?s?)+", re.IGNORECASE)
CLOCK = re.compile(r"\d+(?::\d\d)+")
DATE = re.compile(r"\d{1,4}([-.])\d\d?\1\d{1,4}\b.*")
SAME_TIME = 0.05  # seconds, by which two columns for one time may differ
FAR_SIDES = {"width": ("x", "right"), "height": ("y", "bottom")}

Row = Mapping[str, str]


class Columns:
    """Which columns of a table give its times and, if it is `cropped`, its crops.

    With `fps`, times may count frames. `others` are the columns that the caller reads itself.
    With `points`, a row may end when it starts.
    """

    def __init__(
        self,
        path: Path,
        rows: Collection[Row],
        others: Collection[str],
        fps: float | None = None,
        cropped: bool = False,
        points: bool = False,
    ) -> None:
        self._path, self._rows, self._fps, self._points = path, rows, fps, points
        filled = dict.fromkeys(name for row in rows for name, cell in row.items() if cell)
        self._meanings = {
            name: meaning
            for name in filled
            if name not in others and (meaning := meaning_of(name)) and self._is_numeric(name)
            if cropped or meaning.role in TIMES
        }
        self._plain = plain_numbers(row[name] for row in rows for name in self._meanings)
        self._doubtful = doubtful_marks(
            [
                self._plain[row[name]]
                for name, meaning in self._meanings.items()
                if meaning.role in TIMES and meaning.unit != "frames"
                for row in rows
            ]
        )
        self._names = {role: name for role in (*TIMES, *SIDES) if (name := self._choose(role))}
        self._drop_what_is_not_needed()
        self._ignored = [name for name in filled if name not in (*others, *self._names.values())]
        self._refuse_doubts()
        self._refuse_bare_duration()

    def note_ignored(self, notes: list[str] | None) -> None:
        if notes is not None:
            notes += unused_columns(self._path, self._ignored)

    def times(self, row: Row, causes: list[str]) -> tuple[float | None, float | None]:
        """Return the row's start and end in seconds, as far as it gives them."""
        cells = self._filled(row, TIMES)
        known = len(causes)
        start, end, duration = (self._seconds(row, cells.get(role), causes) for role in TIMES)
        if end is None and duration is not None:
            end = round((start or 0) + duration, 6)
        if start is not None and end is not None and len(causes) == known:
            first, last = cells["start"], cells.get("end") or cells["duration"]
            if end < start or (end == start and not self._points):
                may_be_equal = self._points or self._meanings[last].unit == "frames"
                how = "is before" if may_be_equal else "is not after"
                causes.append(f"the {last} {row[last]} {how} the {first} {row[first]}")
            elif (
                end - start < 0.5
                and not (self._points and self._doubtful)
                and all(
                    "," in (text := self._plain[row[c]]) and THOUSANDS.fullmatch(text)
                    for c in (first, last)
                )
            ):
                causes.append(f"the {first} {row[first]!r} may or may not be in thousands")
        return start, end

    def counts_frames(self, role: str) -> bool:
        return role in self._names and self._meanings[self._names[role]].unit == "frames"

    def crop(self, row: Row, causes: list[str]) -> Box | None:
        cells = self._filled(row, SIDES)
        if not cells:
            return None
        row, values = {name: self._plain[row[name]] for name in cells.values()}, {}
        for role, name in cells.items():
            if THOUSANDS.fullmatch(row[name]) and float(row[name].replace(",", ".")) < 9:
                causes.append(f"the {name} {row[name]!r} may or may not be in thousands")
            values[role] = round(number(row, name, 0 if role in ("x", "y") else 1, causes))
        for size, (near, far) in FAR_SIDES.items():
            if near in values and far in values:
                values[size] = values[far] - values[near]
                causes += [f"the {cells[far]} is not beyond the {cells[near]}"] * (values[size] < 1)
        if missing := [side for side in Box._fields if side not in values]:
            causes.append(f"the crop lacks its {' and '.join(missing)}")
            return None
        return Box(*(values[side] for side in Box._fields))

    def _filled(self, row: Row, roles: Collection[str]) -> dict[str, str]:
        """Return the name of each role's column, if the row has something in it."""
        return {role: name for role, name in self._names.items() if role in roles and row[name]}

    def _is_numeric(self, name: str) -> bool:
        """Tell times and pixels from the dates or people that such a heading may also have."""
        cells = (row[name] for row in self._rows)
        return name.removesuffix("_frame") in (*TIMES[:2], *Box._fields) or any(
            is_unclear(cell) or (NUMERIC.fullmatch(cell) and not DATE.fullmatch(cell))
            for cell in cells
        )

    def _choose(self, role: str) -> str | None:
        units = {"pixels", *SECONDS_IN, *(["frames"] if self._fps else [])}
        names = [
            name for name, one in self._meanings.items() if one.role == role and one.unit in units
        ]
        for exact in f"{role}_frame", role:
            if exact in names:
                return exact
        for other in names[1:]:
            if role not in TIMES or not all(
                self._agree(row, names[0], other) for row in self._rows
            ):
                raise DyadflowError(
                    f"{self._path} has the columns {names[0]} and {other}. Name the one that is "
                    f"meant {role}."
                )
        return next(iter(names), None)

    def _agree(self, row: Row, *names: str) -> bool:
        a, b = (self._seconds(row, name, []) if row[name] else None for name in names)
        return a == b or (a is not None and b is not None and abs(a - b) < SAME_TIME)

    def _drop_what_is_not_needed(self) -> None:
        names = self._names
        for size, (_, far) in FAR_SIDES.items():
            if size in names:
                names.pop(far, None)
        if "x" not in names and "y" not in names:  # a size alone is that of the frame
            for role in [role for role in SIDES if role in names]:
                name = names.pop(role)
                if role in FAR_SIDES and not any(word in name for word in CROP_WORDS):
                    del self._meanings[name]
        if "start" not in names:  # a duration or offset alone may be anything
            names.pop("duration", None)
            if "offset" in names.get("end", ""):
                del names["end"]

    def _refuse_doubts(self) -> None:
        settled = set(self._names) | (
            {"end", "duration"} if {"end", "duration"} & set(self._names) else set()
        )
        settled |= set(SIDES) if {"x", "y"} <= settled else set()
        doubts = {name: role for name, (role, _) in self._meanings.items()}
        for name, role in (doubts | dict.fromkeys(self._clock_times(), "start")).items():
            if role in settled:
                continue
            what = "where a row starts or ends, give start and end in seconds"
            if role not in TIMES:
                what = "which part of the frame is meant, give x, y, width and height in pixels"
            raise DyadflowError(
                f"{self._path} has a column {name}. If it tells {what}. If not, start its name "
                'with "note".'
            )

    def _refuse_bare_duration(self) -> None:
        start, end, duration = (self._names.get(role, "") for role in TIMES)
        if duration and not (end or unit_in(duration)) and unit_in(start) not in ("", "seconds"):
            raise DyadflowError(
                f"{self._path} has a {start}, but its {duration} names no unit. Add one, as in "
                f'"{duration} ({unit_in(start)})".'
            )

    def _clock_times(self) -> list[str]:
        """Return columns that hold two times such as 1:02 in each row, whatever they are called."""
        names = [
            name
            for name in self._ignored
            if not is_note(name) and self._is_numeric(name)
            if all(CLOCK.search(row[name]) for row in self._rows)
        ]
        counts = (sum(len(CLOCK.findall(row[name])) for name in names) for row in self._rows)
        return names if all(count >= 2 for count in counts) else []

    def _seconds(self, row: Row, name: str | None, causes: list[str]) -> float | None:
        if name is None:
            return None
        text, (role, unit) = self._plain[row[name]], self._meanings[name]
        if unit == "frames" and self._fps:
            if FRAME.fullmatch(text) and abs(frame := float(text)) <= LAST_FRAME and frame % 1 == 0:
                return (frame + (role == "end")) / self._fps  # the last frame counts as inside
            causes.append(f"the {name} {text!r} is no frame number")
            return None
        if THOUSANDS.fullmatch(text) and (unit == "milliseconds" or text[-4] in self._doubtful):
            causes.append(f"the {name} {text!r} may or may not be in thousands")
        try:
            return round(parse_time(text) * (1 if ":" in text else SECONDS_IN[unit]), 6)
        except ValueError as fault:
            causes.append(f"the {name} {fault}")
            return None
