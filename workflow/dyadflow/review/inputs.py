"""From the command's INPUT to the recordings and the items of a review."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

from dyadflow.core.recordings import Recording
from dyadflow.core.reviews import is_picked, lies_mostly_in
from dyadflow.errors import DyadflowError, listed
from dyadflow.io.annotations.recordings import (
    annotation_files,
    is_coded,
    read_recordings,
    reader_of,
)
from dyadflow.io.results import CONFIG, HELD_OUT, PREDICTED, SCANNED
from dyadflow.io.tracks.files import is_tracks
from dyadflow.io.video.folders import list_folder
from dyadflow.review.experiments import Experiment, experiment_behind
from dyadflow.review.findings import Findings, by_path, held_out, scanned
from dyadflow.review.material import Material, Mode
from dyadflow.review.people import TrackedPeople
from dyadflow.viz.figures import counted

if TYPE_CHECKING:
    from dyadflow.review.sequences import TrackFinder

GIVE_TRACKS = "To review tracks without their video, give them with --people PATH."


@dataclass(frozen=True)
class _Options:
    output: Path
    media: Sequence[Path]
    people: Sequence[Path]
    fps: float | None

    def finder(self, experiment: Experiment | None) -> "TrackFinder":
        from dyadflow.review.sequences import TrackFinder  # slow to import

        return TrackFinder(experiment, self.output, self.media, self.fps)

    def tracks_of(
        self,
        recordings: Sequence[Recording],
        experiment: Experiment | None,
        notes: list[str],
        is_scan: bool = False,
    ) -> TrackedPeople:
        are_filmed = all(one.path.exists() for one in recordings)
        if are_filmed and not (self.people or (experiment and experiment.has_tracks)):
            return TrackedPeople()
        people = (finder := self.finder(experiment)).find(recordings, self.people, is_scan)
        notes += finder.notes
        return people


def load_material(
    sources: Sequence[Path],
    output: Path,
    media: Sequence[Path] = (),
    experiment_folder: Path | None = None,
    people: Sequence[Path] = (),
    fps: float | None = None,
) -> Material:
    if absent := [path for path in (*sources, *people) if not path.exists()]:
        raise DyadflowError(f"There is no file or folder {absent[0]}.")
    options, notes = _Options(output, media, people, fps), list[str]()
    if len(sources) == 1 and (sources[0] / CONFIG).is_file():
        if experiment_folder:
            raise DyadflowError(f"{sources[0]} is an experiment itself. Leave out --experiment.")
        return _of_experiment(Experiment(sources[0], media), options)
    experiment = Experiment(experiment_folder, media) if experiment_folder else None
    if all(_holds_only_tracks(path, output) for path in sources):
        return _of_tracks(sources, experiment, options)
    files = (file for path in sources for file in annotation_files(path))
    if not (tables := [file for file in files if file.resolve() != output.resolve()]):
        videos = [Recording(path) for path in _videos(sources)]
        tracks = options.tracks_of(videos, experiment, notes)
        blank = _coded(videos, experiment, tracks)
        return Material(
            sources, media, "videos", blank, Findings(), experiment, notes, people=tracks
        )
    if any(output.resolve().is_relative_to(path.resolve()) for path in sources):
        raise DyadflowError(
            f"{output} would be read as one of the annotation files in its folder, such as "
            f"{tables[0].name}. Name an output outside that folder."
        )
    read = _read(sources, media, notes)
    events = [event for one in read for event in one.events]
    # A model may be so sure of all its events that their scores are 1.
    is_as_scanned = all(event.box for event in events) and not any(map(is_coded, tables))
    if is_scan := is_as_scanned or any(event.score != 1 for event in events):
        experiment = experiment or experiment_behind(tables[0], {one.label for one in events})
    tracks = options.tracks_of(read, experiment, notes, is_scan)
    if _unseen((one.path for one in read), tracks):
        _read(sources, media, [], need_media=True)  # which names them as their files do
    if is_scan:
        findings, coded = scanned(tables[0], read, tracks), _coded(read, experiment, tracks)
        return _of_scan(
            Material(sources, media, "scan", coded, findings, experiment, notes, people=tracks)
        )
    read = tracks.as_reviewed(read)
    led = Findings(seen=by_path(filter(is_picked, read)))
    return Material(sources, media, "coding", by_path(read), led, experiment, notes, people=tracks)


def _read(
    sources: Sequence[Path], media: Sequence[Path], notes: list[str], need_media: bool = False
) -> list[Recording]:
    try:
        return read_recordings(sources, media, need_media=need_media, notes=notes)
    except DyadflowError as fault:
        is_folder = any(path.is_dir() for path in sources)
        hint = "\nTo code a folder's videos from nothing, name them one by one." * is_folder
        raise DyadflowError(f"{fault}{hint}" + f"\n{GIVE_TRACKS}" * need_media) from None


def _unseen(videos: Iterable[Path], people: TrackedPeople) -> list[str]:
    """Return those of which there is nothing to show."""
    tracked = {*people.of, *people.renamed}
    return [str(one) for one in videos if not (one.exists() or one.resolve() in tracked)]


def _holds_only_tracks(path: Path, output: Path) -> bool:
    tables = (one for one in annotation_files(path) if one.resolve() != output.resolve())
    if not is_tracks(path) or any(map(reader_of, tables)):
        return False
    return not (path.is_dir() and list_folder(path)[0])


def _of_tracks(
    sources: Sequence[Path], experiment: Experiment | None, options: _Options
) -> Material:
    if options.people:
        raise DyadflowError(f"{sources[0]} holds tracks itself. Leave out --people.")
    finder = options.finder(experiment)
    sequences = [one for source in sources for one in finder.recordings_in(source)]
    people = finder.find(sequences, sources)
    blank, notes = _coded(sequences, experiment, people), finder.notes
    return Material(
        sources, options.media, "videos", blank, Findings(), experiment, notes, people=people
    )


def _of_scan(material: Material) -> Material:
    """The model knows the coded time by heart, so its events there would flatter the precision."""
    items, recordings = material.findings.items, material.recordings
    known = sum(lies_mostly_in(recordings[one.video].watched_spans, one.proposal) for one in items)
    if not material.experiment:
        is_filmed = all(one.has_video for one in material.people.of.values())
        decodes = ", and first decodes the videos" * is_filmed
        note = (
            "The experiment behind this scan is not known, so Retrain learns from your decisions "
            f"alone{decodes}. Name it with --experiment FOLDER."
        )
    elif known and known == len(items):
        note = "The model has learned from all this footage, so its precision here is too high."
        return replace(material, notes=[*material.notes, note], skips_coded=False)
    else:
        note = f"Retrain builds on the experiment in {material.experiment.folder}."
        note += f" The queue leaves out its {counted(known, 'event')} in coded time." * bool(known)
    return replace(material, notes=[*material.notes, note])


def _of_experiment(experiment: Experiment, options: _Options) -> Material:
    folder, media = experiment.folder, experiment.media
    has_scan = (folder / SCANNED).is_file()
    if not (folder / (PREDICTED if experiment.is_of_clips else HELD_OUT)).is_file():
        if has_scan:
            return load_material(
                [folder / SCANNED], options.output, media, None, options.people, options.fps
            )
        raise DyadflowError(f"{folder} was neither tested nor given a scan, so it has no events.")
    notes: list[str] = []
    clips = [replace(clip.recording, watched=()) for clip, _ in experiment.clips]
    people = options.tracks_of(clips or experiment.coded, experiment, notes)
    findings = held_out(experiment, experiment, people)
    recordings = by_path(people.as_reviewed(clips or experiment.coded))
    if absent := _unseen(findings.seen, people):
        raise DyadflowError(listed(f"These videos of {folder} were not found:", absent))
    command = f"dyadflow review {quote(str(folder / SCANNED))}"
    notes += [f"These are the held-out mistakes. For the scan, use: {command}"] * has_scan
    mode: Mode = "clips" if experiment.is_of_clips else "mistakes"
    return Material(
        [folder],
        media,
        mode,
        recordings,
        findings,
        experiment,
        notes,
        skips_coded=False,
        people=people,
    )


def _coded(
    videos: Iterable[Recording], experiment: Experiment | None, people: TrackedPeople
) -> dict[Path, Recording]:
    """Return each with what the experiment knows of it. A scan's watched time is no person's."""
    coded = by_path(people.as_reviewed(experiment.coded if experiment else ()))
    videos = people.as_reviewed(videos)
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
