"""`dyadflow explain`: a clip with its tracks drawn in, and the motion that decided its label."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np

from dyadflow.cli.arguments import (
    add_excerpt,
    add_ignore,
    add_model,
    check_outputs,
    excerpt_of,
    video_model,
)
from dyadflow.cli.screen import print_table
from dyadflow.core.excerpts import Footage
from dyadflow.core.features import Shares
from dyadflow.errors import DyadflowError
from dyadflow.io.artifacts.clip_index import model_that_tested
from dyadflow.io.video.frames import field_of_view, read_timed_frames, write_video
from dyadflow.viz.overlay import FPS, LEAST_LINES, MOST_LINES, cluster_colours, overlaid


def add_arguments(command: ArgumentParser) -> None:
    add_model(command)
    command.add_argument("video", type=Path, metavar="VIDEO", help="a file, or a folder of frames")
    command.add_argument("--output", type=Path, metavar="FILE.mp4", required=True)
    command.add_argument(
        "--final",
        action="store_true",
        help="use MODEL even on a clip that it was trained on (default: the model that tested it)",
    )
    add_excerpt(command)
    add_ignore(command)


def explain(
    path: Path,
    video: Path,
    output: Path,
    final: bool,
    ignore: list[Shares] | None,
    network: str | None,
    **part: Any,
) -> None:
    check_outputs([output], ".mp4", [path, video])
    excerpt = excerpt_of(**part)
    used = path if final else _unseen(path, Footage(video, excerpt))
    model = video_model(used, network, ignore)
    explanation = model.explain(video, excerpt)
    lines = min(max(field_of_view(video, excerpt).height, LEAST_LINES), MOST_LINES)
    margin = excerpt.margin if model.parameters.trajectories.widen_short else 0
    frames = read_timed_frames(video, lines, FPS, excerpt, colour=True, margin=margin)
    write_video(output, overlaid(frames, explanation), FPS, threads=0)

    print(f"{explanation.label}, with a probability of {explanation.scores[explanation.label]:.2f}")
    if used != path:
        print(f"{path} was trained on this clip, so the fold that tested it has decided.")
    if explanation.is_guess:
        print(f"The clip {explanation.doubt}, so that is a guess.")
    sizes = np.bincount(explanation.extraction.descriptors.cluster)
    rows = [
        (str(cluster), colour, str(sizes[cluster]), f"{explanation.credits[cluster]:+.2f}")
        for cluster, colour in cluster_colours(explanation).items()
    ]
    if explanation.network_credit is not None:
        rows.append(("network", "", "", f"{explanation.network_credit:+.2f}"))
    if rows:
        print_table(("group", "colour", "tracks", "credit"), rows, left=[1])
    print(f"Wrote {output}.")


def _unseen(path: Path, video: Footage) -> Path:
    """An experiment's model knows its own clips by heart, and would hide the mistakes on them."""
    if path.name != "model.pkl" or not (held_out := model_that_tested(video, path.parent)):
        return path
    if not held_out.exists():
        raise DyadflowError(
            f"{path} was trained on this clip, and the model that tested it is not in the cache. "
            "Run the experiment again, or add --final to use this model all the same."
        )
    return held_out
