"""From the command's INPUT to the videos and the items of a review."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from shlex import quote
from typing import Literal

from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import is_picked, lies_mostly_in
from dyadflow.errors import DyadflowError, listed
from dyadflow.io.annotations.recordings import annotation_files, is_coded, read_recordings
from dyadflow.io.results import CONFIG, HELD_OUT, PREDICTED, SCANNED
from dyadflow.io.video.folders import list_folder
from dyadflow.review.experiments import Experiment, experiment_behind
from dyadflow.review.findings import Findings, by_path, held_out, scanned
from dyadflow.viz.figures import counted

Mode = Literal["scan", "coding", "videos", "mistakes", "clips"]


@dataclass(frozen=True)
class Material:
    sources: Sequence[Path]
    media: Sequence[Path]
    mode: Mode
    recordings: dict[Path, Recording]
    """By their resolved paths, with what people coded in them before this review."""
    findings: Findings
    experiment: Experiment | None
    notes: list[str]
    skips_coded: bool = True
    """Whether a model's events in time that a person has coded stay out of the queue."""

    @property
    def labels(self) -> list[str]:
        known = self.findings.labels | (self.experiment.labels if self.experiment else set())
        return sorted(known.union(*(one.labels for one in self.recordings.values())))

    def findings_in(self, results: Path) -> Findings | None:
        """Return those that a retraining has left in that folder, if it has."""
        table = {"mistakes": HELD_OUT, "clips": PREDICTED}.get(self.mode, SCANNED)
        if not (results / table).is_file():
            return None
        if self.experiment and table != SCANNED:
            return held_out(self.experiment, Experiment(results, self.media))
        again = scanned(results / SCANNED, read_recordings(results / SCANNED, need_media=False))
        kept = [item for item in self.findings.items if item.video not in again.seen]
        return replace(
            again, items=[*again.items, *kept], curves=self.findings.curves | again.curves
        )


def load_material(
    sources: Sequence[Path],
    output: Path,
    media: Sequence[Path] = (),
    experiment_folder: Path | None = None,
) -> Material:
    if absent := [path for path in sources if not path.exists()]:
        raise DyadflowError(f"There is no file or folder {absent[0]}.")
    if len(sources) == 1 and (sources[0] / CONFIG).is_file():
        if experiment_folder:
            raise DyadflowError(f"{sources[0]} is an experiment itself. Leave out --experiment.")
        return _of_experiment(Experiment(sources[0], media), output)
    experiment = Experiment(experiment_folder, media) if experiment_folder else None
    files = (file for path in sources for file in annotation_files(path))
    if not (tables := [file for file in files if file.resolve() != output.resolve()]):
        blank = _coded((Recording(path) for path in _videos(sources)), experiment)
        return Material(sources, media, "videos", blank, Findings(), experiment, [])
    if any(output.resolve().is_relative_to(path.resolve()) for path in sources):
        raise DyadflowError(
            f"{output} would be read as one of the annotation files in its folder, such as "
            f"{tables[0].name}. Name an output outside that folder."
        )
    notes: list[str] = []
    try:
        read = read_recordings(sources, media, notes=notes)
    except DyadflowError as fault:
        is_folder = any(path.is_dir() for path in sources)
        hint = "\nTo code a folder's videos from nothing, name them one by one." * is_folder
        raise DyadflowError(f"{fault}{hint}") from None
    events = [event for one in read for event in one.events]
    # A model may be so sure of all its events that their scores are 1.
    is_as_scanned = all(event.box for event in events) and not any(map(is_coded, tables))
    if is_as_scanned or any(event.score != 1 for event in events):
        experiment = experiment or experiment_behind(tables[0], {one.label for one in events})
        findings, coded = scanned(tables[0], read), _coded(read, experiment)
        return _of_scan(Material(sources, media, "scan", coded, findings, experiment, notes))
    led = Findings(seen=by_path(filter(is_picked, read)))
    return Material(sources, media, "coding", by_path(read), led, experiment, notes)


def _of_scan(material: Material) -> Material:
    """The model knows the coded time by heart, so its events there would flatter the precision."""
    items, recordings = material.findings.items, material.recordings
    known = sum(lies_mostly_in(recordings[one.video].watched_spans, one.proposal) for one in items)
    if not material.experiment:
        note = (
            "The experiment behind this scan is not known, so Retrain learns from your decisions "
            "alone, and first decodes the videos. Name it with --experiment FOLDER."
        )
    elif known and known == len(items):
        note = "The model has learned from all this footage, so its precision here is too high."
        return replace(material, notes=[*material.notes, note], skips_coded=False)
    else:
        note = f"Retrain builds on the experiment in {material.experiment.folder}."
        note += f" The queue leaves out its {counted(known, 'event')} in coded time." * bool(known)
    return replace(material, notes=[*material.notes, note])


def _of_experiment(experiment: Experiment, output: Path) -> Material:
    folder, media = experiment.folder, experiment.media
    has_scan = (folder / SCANNED).is_file()
    if not (folder / (PREDICTED if experiment.is_of_clips else HELD_OUT)).is_file():
        if has_scan:
            return load_material([folder / SCANNED], output, media)
        raise DyadflowError(f"{folder} was neither tested nor given a scan, so it has no events.")
    findings = held_out(experiment, experiment)
    if experiment.is_of_clips:
        recordings = by_path(replace(clip.recording, watched=()) for clip, _ in experiment.clips)
    else:
        recordings = by_path(experiment.coded)
    if absent := [str(path) for path in findings.seen if not path.exists()]:
        raise DyadflowError(listed(f"These videos of {folder} were not found:", absent))
    command = f"dyadflow review {quote(str(folder / SCANNED))}"
    notes = [f"These are the held-out mistakes. For the scan, use: {command}"] * has_scan
    mode: Mode = "clips" if experiment.is_of_clips else "mistakes"
    return Material(
        [folder], media, mode, recordings, findings, experiment, notes, skips_coded=False
    )


def _coded(videos: Iterable[Recording], experiment: Experiment | None) -> dict[Path, Recording]:
    """Return each with what the experiment knows of it. A scan's watched time is no person's."""
    coded = by_path(experiment.coded if experiment else ())
    blank = by_path(Recording(one.path, fps=one.fps, group=one.group, watched=()) for one in videos)
    return {video: coded.get(video, one) for video, one in blank.items()}


def _videos(sources: Sequence[Path]) -> list[Path]:
    from dyadflow.io.video.previews import probe  # a table of events opens without it

    videos = []
    for path in sources:
        if not (found := list_folder(path)[0] if path.is_dir() else [path]):
            raise DyadflowError(f"There are no videos or annotation files in {path}.")
        videos += [video.absolute() for video in found]
    if len(videos) == 1:  # of many, the page names any that cannot be read
        probe(videos[0], None)
    return videos
