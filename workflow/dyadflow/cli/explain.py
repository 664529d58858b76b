"""`dyadflow explain`: a clip with its tracks drawn in, and the motion that decided its label."""

from pathlib import Path
from typing import Any

import numpy as np

from dyadflow.cli.common import check_outputs, excerpt_of, print_table, video_model
from dyadflow.pictures.overlay import FPS, GROUP_COLOURS, LEAST_LINES, MOST_LINES, overlaid
from dyadflow.storage.video import field_of_view, read_timed_frames, write_video


def explain(path: Path, video: Path, output: Path, **part: Any) -> None:
    check_outputs([output], ".mp4", [path, video])
    model, excerpt = video_model(path), excerpt_of(**part)
    explanation = model.explain(video, excerpt)
    lines = min(max(field_of_view(video, excerpt).height, LEAST_LINES), MOST_LINES)
    frames = read_timed_frames(video, lines, FPS, excerpt, colour=True)
    write_video(output, overlaid(frames, explanation), FPS, threads=0)

    print(f"{explanation.label}, with a probability of {explanation.scores[explanation.label]:.2f}")
    if explanation.is_guess:
        print("There is little or no motion to go by, so that is a guess.")
    sizes, colours = np.bincount(explanation.extracted.described.group), list(GROUP_COLOURS)
    rows = [
        (
            str(group),
            colours[min(rank, len(colours) - 1)],
            str(sizes[group]),
            f"{explanation.credits[group]:+.2f}",
        )
        for rank, group in enumerate(explanation.ranking)
    ]
    if rows:
        print_table(("group", "colour", "tracks", "credit"), rows, left=[1])
    print(f"Wrote {output}.")
