"""For an experiment on clips, the clip sheet with the labels that a review has corrected."""

from dataclasses import replace
from math import inf
from pathlib import Path

from dyadflow.core.recordings import Clip
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.clip_sheets import write_clips
from dyadflow.io.annotations.media import path_from
from dyadflow.review.items import id_of
from dyadflow.review.ledger import Ledger
from dyadflow.review.material import Material


def sheet_beside(output: Path) -> Path:
    return output.with_suffix(".clips.csv")


def check_sheet_is_free(material: Material, output: Path) -> None:
    sheet = sheet_beside(output)
    if material.mode == "clips" and sheet.exists() and not output.exists():
        raise DyadflowError(f"{sheet} is there already, and would be written over. Move it away.")


def write_corrected_clips(material: Material, output: Path, ledger: Ledger) -> None:
    if material.mode != "clips" or not material.experiment:
        return
    clips = [clip for clip, _ in material.experiment.clips]
    labels = {
        id_of(one.video, replace(one.proposal, end=end)): one.event.label
        for one in ledger.decisions.values()
        if one.proposal and one.event
        for end in (one.proposal.end, inf)  # a clip that runs to its video's end states none
    }
    # Copies of a clip have one key, and must have one label.
    by_key = {c.key: x for c in clips if (x := labels.get(id_of(c.path.resolve(), c.event)))}
    corrected = [_corrected(one, by_key.get(one.key, one.label), output.parent) for one in clips]
    write_clips(sheet_beside(output), corrected)


def _corrected(clip: Clip, label: str, folder: Path) -> Clip:
    first = clip.was or clip.label
    return replace(
        clip,
        recording=replace(clip.recording, path=Path(path_from(folder, clip.path))),
        event=replace(clip.event, label=label),
        was=first if label != first else "",
    )
