"""`dyadflow init`: a config and a clip sheet to start from."""

import os
from dataclasses import replace
from pathlib import Path

from dyadflow.cli.bundle import PROJECT_CONFIG, WORKFLOW
from dyadflow.cli.common import check_absent
from dyadflow.data.clip import Clip
from dyadflow.data.sheet import write_clips
from dyadflow.data.sources import find_clips
from dyadflow.storage.atomic import write_text

SHEET = "clips.csv"
EXAMPLES = [
    Clip(Path("videos", f"{day}_{label}.mp4"), label, group=day)
    for day in ("monday", "tuesday")
    for label in ("handshake", "hug")
]


def init(folder: Path, videos: Path | None) -> None:
    config, sheet = folder / PROJECT_CONFIG, folder / SHEET
    check_absent(config, sheet)
    clips = EXAMPLES
    if videos:
        clips = [
            replace(clip, path=Path(os.path.relpath(clip.path.absolute(), folder.resolve())))
            for clip in find_clips(videos)
        ]
    write_clips(sheet, clips)
    template = (WORKFLOW / "config" / "config.yaml").read_text(encoding="utf-8")
    write_text(config, template.replace(f"# videos: {SHEET}", f"videos: {SHEET}  "))
    todo = f"It lists {len(clips)} clips" if videos else "Put your clips in place of its examples"
    print(f"Wrote {config} and {sheet}.")
    print(f"{todo}. Give clips of the same people or scene one group.")
    print(f"Then, in {folder.resolve()}: dyadflow run")
