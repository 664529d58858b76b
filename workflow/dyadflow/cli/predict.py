"""`dyadflow predict`: a trained model on new videos or tracks."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dyadflow import load_model
from dyadflow.cli.arguments import (
    PAIR_SETTINGS,
    add_excerpt,
    add_ignore,
    add_model,
    add_tracks,
    check_outputs,
    excerpt_of,
    ignoring,
    refuse_model_of_recordings,
    without_none,
)
from dyadflow.cli.screen import print_table, progress_bar
from dyadflow.core.excerpts import Excerpt
from dyadflow.errors import DyadflowError, listed
from dyadflow.io.atomic import atomic_csv
from dyadflow.io.tables.rows import write_csv
from dyadflow.io.video.folders import VIDEO_SUFFIXES

if TYPE_CHECKING:
    from dyadflow.inference.people import PairModel
    from dyadflow.inference.videos import VideoModel


def add_arguments(command: ArgumentParser) -> None:
    add_model(command)
    inputs = "videos or folders; or a file or folder of tracks"
    command.add_argument("inputs", type=Path, nargs="+", metavar="INPUT", help=inputs)
    command.add_argument("--output", type=Path, metavar="FILE.csv", help="default: the screen")
    add_excerpt(command, "a raw stream, pictures or tracked people")
    add_ignore(command)
    episodes = "who, what, from and to"
    add_tracks(command).add_argument("--episodes", type=Path, metavar="FILE.csv", help=episodes)


def predict(
    path: Path, inputs: Sequence[Path], output: Path | None, episodes: Path | None, **options: Any
) -> None:
    check_outputs([output, episodes], ".csv", [path, *inputs])
    model: Any = load_model(path)
    refuse_model_of_recordings(path, model)
    of_pairs = without_none(**{key: options.pop(key) for key in PAIR_SETTINGS})
    if model.input == "videos":
        _refuse(path, model.input, of_pairs | without_none(episodes=episodes))
        model = ignoring(model, options.pop("ignore"))
        model = model.with_network(network) if (network := options.pop("network")) else model
        _of_videos(model, inputs, excerpt_of(**options), output)
    else:
        of_pairs |= without_none(fps=options.pop("fps"))
        _refuse(path, model.input, without_none(**options))
        _of_people(model.with_settings(**of_pairs), inputs, output, episodes)


def _refuse(path: Path, kind: str, options: dict[str, Any]) -> None:
    for name in options:
        raise DyadflowError(
            f"{path} is a model of {kind}, which takes no --{name.replace('_', '-')}."
        )


def _of_people(
    model: "PairModel", inputs: Sequence[Path], output: Path | None, episodes: Path | None
) -> None:
    import pandas as pd

    from dyadflow.io.tables.parts import write_parts

    if len(inputs) > 1 or inputs[0].suffix.lower() in VIDEO_SUFFIXES:
        raise DyadflowError(
            "This is a model of tracked people. It takes one table or other file of tracks, which "
            "may hold many sequences, or one folder of such files."
        )
    notes, tables, rows = list[str](), list[pd.DataFrame](), 0

    def parts() -> Iterator[Any]:
        nonlocal rows
        for part in model.predict_in_parts(inputs[0], tables.append if episodes else None, notes):
            rows += len(part)
            yield part

    if output or not episodes:
        with atomic_csv(output) if output else nullcontext(sys.stdout) as file:
            write_parts(file, parts())
    else:
        tables.append(model.episodes(inputs[0], notes))
    if episodes:
        with atomic_csv(episodes) as file:
            write_parts(file, tables)
    if not rows and (output or not episodes or (model.labelling == "frames" and tables[0].empty)):
        notes.append(
            f"No two people come within {model.parameters.pair_features.max_distance:g} m of each "
            "other, so there are no rows. Check that the positions are in metres."
        )
    for note in notes:
        print(note, file=sys.stderr)


def _of_videos(
    model: "VideoModel", inputs: Sequence[Path], excerpt: Excerpt, output: Path | None
) -> None:
    from dyadflow.inference.videos import videos_in

    videos, labelled, faults = videos_in(inputs), [], []
    with progress_bar() as bar:
        for one in bar.track(model.attempt(videos, excerpt), len(videos), description=""):
            if isinstance(one, DyadflowError):
                faults.append(str(one))
            else:
                labelled.append(one)

    labels = model.labels
    if output:
        rows = [
            (str(p.path), p.label, *(round(x, 6) for x in p.scores.values()), p.doubt)
            for p in labelled
        ]
        write_csv(output, ["path", "label", *(f"score_{label}" for label in labels), "doubt"], rows)
    elif labelled:
        shown = ((str(p.path), p.label, *(f"{x:.2f}" for x in p.scores.values())) for p in labelled)
        print_table(["path", "label", *labels], shown, left=[0, 1])
    for guess in (one for one in labelled if one.is_guess):
        print(f"{guess.path} {guess.doubt}, so its label is a guess.", file=sys.stderr)
    if long := [str(one.path) for one in labelled if model.is_too_long(one.path, excerpt)]:
        heading = (
            "These are far longer than the model's clips, so one label says little. "
            "dyadflow scan finds each event in them:"
        )
        print(listed(heading, long), file=sys.stderr)
    if faults:
        raise DyadflowError(listed("These were left out:", faults, most=len(faults)))
