"""`dyadflow predict`: a trained model on new videos or tracks."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dyadflow import load_model
from dyadflow.errors import DyadflowError, listed
from dyadflow.storage.atomic import atomic_csv
from dyadflow.storage.tables import TABLE_SUFFIXES, write_csv

if TYPE_CHECKING:
    from dyadflow.models.people import PairModel
    from dyadflow.models.videos import VideoModel


def predict(
    path: Path,
    inputs: Sequence[Path],
    output: Path | None,
    episodes: Path | None,
    settings: dict[str, Any],
) -> None:
    taken = [one.resolve() for one in (path, *inputs)]
    for target in filter(None, (output, episodes)):
        if target.resolve() in taken or target.suffix.lower() != ".csv":
            raise DyadflowError(f"{target} will not be written: name a .csv file of its own.")
        taken.append(target.resolve())
    model: Any = load_model(path)
    if not hasattr(model, "dictionaries"):
        _of_people(model.with_settings(**settings), inputs, output, episodes)
    elif episodes or settings:
        raise DyadflowError(f"{path} is a model of videos, which takes no option but --output.")
    else:
        _of_videos(model, inputs, output)


def _of_people(
    model: "PairModel", inputs: Sequence[Path], output: Path | None, episodes: Path | None
) -> None:
    from dyadflow.models.people import Timeline
    from dyadflow.storage.long_tables import write_parts

    if len(inputs) > 1 or not (inputs[0].is_dir() or inputs[0].suffix.lower() in TABLE_SUFFIXES):
        raise DyadflowError(
            "This is a model of tracked people. It takes one table (CSV, TSV or xlsx), which may "
            "hold many sequences."
        )
    timeline = Timeline(model)

    def parts() -> Iterator[Any]:
        for part in model.predict_in_parts(inputs[0]):
            if episodes:
                timeline.add(part)
            yield part

    if output or not episodes:
        with atomic_csv(output) if output else nullcontext(sys.stdout) as file:
            write_parts(file, parts())
    else:
        for _ in parts():
            pass
    if episodes:
        with atomic_csv(episodes) as file:
            write_parts(file, [timeline.episodes()])


def _of_videos(model: "VideoModel", inputs: Sequence[Path], output: Path | None) -> None:
    from rich.console import Console
    from rich.progress import track
    from rich.table import Column, Table

    from dyadflow.models.videos import videos_in

    videos, console = videos_in(inputs), Console(stderr=True)
    rows, faults = [], []
    answers, quiet = model.attempt(videos), not console.is_terminal
    for one in track(answers, "", len(videos), console=console, transient=True, disable=quiet):
        if isinstance(one, DyadflowError):
            faults.append(str(one))
            continue
        rows.append([str(one.path), one.label, *(round(x, 6) for x in one.scores.values())])
        if not one.tracks:
            print(f"{one.path} has no motion to go by; its label is a guess.", file=sys.stderr)

    labels = model.classifier.labels
    if output:
        write_csv(output, ["path", "label", *(f"score_{label}" for label in labels)], rows)
    elif rows:
        scores = (Column(label, justify="right") for label in labels)
        table = Table("path", "label", *scores, box=None, pad_edge=False)
        for path, label, *shares in rows:
            table.add_row(str(path), str(label), *(f"{share:.2f}" for share in shares))
        Console(markup=False, emoji=False, highlight=False, width=10_000).print(table)
    if faults:
        raise DyadflowError(listed("These were left out:", faults, most=len(faults)))
