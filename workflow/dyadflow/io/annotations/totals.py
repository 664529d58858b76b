"""The tables of how often and for how long each label occurs: in all, by person and by pair."""

from collections.abc import Sequence
from pathlib import Path

from dyadflow.core.events import Total, totals
from dyadflow.core.recordings import Recording
from dyadflow.core.roles import PairTotal, PersonTotal, pair_totals, person_totals
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.media import path_from
from dyadflow.io.tables.rows import write_csv

TOTALS_COLUMNS = ("path", *Total._fields, "latency", "watched")
PEOPLE_COLUMNS = ("path", *PersonTotal._fields)
PAIRS_COLUMNS = ("path", *PairTotal._fields)
HEADERS = (TOTALS_COLUMNS, PEOPLE_COLUMNS, PAIRS_COLUMNS)


def totals_files(path: Path) -> list[Path]:
    """Return `x.totals.csv` itself, `x.people.csv` and `x.pairs.csv`, which need not exist."""
    stem = path.stem.removesuffix(".totals")
    return [path, *(path.with_name(f"{stem}.{kind}.csv") for kind in ("people", "pairs"))]


def write_totals(path: Path, recordings: Sequence[Recording]) -> None:
    """Write a row for each recording and each of its labels, also those that never occur.

    The tables by person and by pair go beside it if they have rows, and else an old one is removed.
    """
    by_label, by_person, by_pair = tables = [list[Sequence[object]]() for _ in HEADERS]
    for recording in recordings:
        name, spans = path_from(path.parent, recording.path), recording.watched_spans
        began, labels = spans[0][0] if spans else 0.0, sorted(recording.labels)
        watched = round(sum(end - start for start, end in spans), 3)
        for total in totals(recording.events, labels):
            latency = None if total.first is None else round(max(total.first - began, 0), 3)
            by_label.append((name, *total, latency, watched))
        by_person += [(name, *total) for total in person_totals(recording.events, labels)]
        by_pair += [(name, *total) for total in pair_totals(recording.events)]
    if by_person:
        check_totals_are_free(path)
    for file, header, rows in zip(totals_files(path), HEADERS, tables, strict=True):
        if rows or file == path:
            write_csv(file, header, rows)
        elif _is_table(file, header):
            file.unlink()


def check_totals_are_free(path: Path) -> None:
    """Someone's tracks or labels may well be called `x.people.csv` or `x.pairs.csv`."""
    for file, header in zip(totals_files(path)[1:], HEADERS[1:], strict=True):
        if file.exists() and not _is_table(file, header):
            raise DyadflowError(
                f"{file} will not be written over, since it is no table of totals. Move it away, "
                "or name another output."
            )


def _is_table(file: Path, header: Sequence[str]) -> bool:
    if not file.is_file():
        return False
    with file.open(encoding="utf-8-sig", errors="replace") as lines:
        return lines.readline(1000).strip() == ",".join(header)
