"""Finds the tracks of a review's recordings: those that are given, or else the experiment's."""

import atexit
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import mode
from tempfile import mkdtemp

from dyadflow.config.parameters import PairParameters
from dyadflow.core.recordings import Recording
from dyadflow.core.sequences import USUAL_FPS, Clock, Tracked
from dyadflow.datasets.sequences import clock_of, on_assumed_rate, sequences_of
from dyadflow.errors import DyadflowError
from dyadflow.inference.placing import place_people
from dyadflow.io.annotations.codings import first_few
from dyadflow.io.annotations.media import MediaFinder, plain, video_rate, video_stem
from dyadflow.io.artifacts import hdf5
from dyadflow.io.artifacts.formats import Output
from dyadflow.io.artifacts.pairs import PAIRS, read_clock
from dyadflow.io.artifacts.people import PEOPLE, read_stated
from dyadflow.io.results import PAIRS_FILE, PEOPLE_FILE
from dyadflow.io.tracks.files import is_tracks
from dyadflow.io.tracks.naming import sequence_of, version_of
from dyadflow.io.video.folders import FRAME_NAME
from dyadflow.review.experiments import Experiment
from dyadflow.review.people import Followed, TrackedPeople, named_like

SAME_RATE = 0.01  # share by which two rates may differ

Found = dict[str, Followed]  # by the names of their sequences


class TrackFinder:
    """Tracks that the experiment has placed are read from its results, which takes no time."""

    def __init__(
        self, experiment: Experiment | None, output: Path, media: Sequence[Path], fps: float | None
    ) -> None:
        self.notes: list[str] = []
        self._experiment = experiment if experiment and experiment.has_tracks else None
        self._output, self._media, self._fps = output.absolute(), MediaFinder(media), fps
        self._placed: dict[Path, Found] = {}
        self._settings, self._clocks = PairParameters(), dict[str, Clock]()
        self._own: dict[Path, Followed] = {}
        if own := self._experiment:
            self._settings = PairParameters(**own.config["pair_features"])
            with suppress(DyadflowError):  # the cache may have been cleaned
                self._placed[own.people] = _listed(own.folder / PEOPLE_FILE, own.people, own.home)
                self._clocks = _clocks(own.folder / PAIRS_FILE)
            for path, one in self._matched([one.path for one in own.coded], own.people).items():
                usual = clock_of(one.tracked, path, self._settings.fps)[0]
                self._own[path] = one._replace(clock=self._clocks.get(one.tracked.name, usual))

    def recordings_in(self, source: Path) -> list[Recording]:
        return [Recording(one.tracked.path) for one in self._sequences(source).values()]

    def find(
        self, recordings: Sequence[Recording], given: Sequence[Path], is_scan: bool = False
    ) -> TrackedPeople:
        paths, found = [one.path for one in recordings], dict[Path, Followed]()
        for source in given:
            if not (own := self._matched(paths, source, is_alone=len(given) == 1)):
                raise DyadflowError(
                    f"No sequence of {source} has the name of one of the recordings. They are "
                    f"{first_few(list(self._sequences(source)))}."
                )
            found |= own
        found = {path: self._own[path] for path in paths if path in self._own} | found
        for path in (one for one in paths if one not in found):
            for source in self._sources_for(path):
                if own := self._matched([path], source, is_alone=False):
                    found |= own
                    break
        return self._people([one for one in recordings if one.path in found], found, is_scan)

    def _sources_for(self, path: Path) -> Iterator[Path]:
        """A path that stands for a sequence lies beside the file of its tracks."""
        name = plain(video_stem(path))
        beside = path.parent.iterdir() if path.parent.is_dir() and not _is_footage(path) else ()
        alike = (one for one in beside if one.is_file() and plain(sequence_of(one)) == name)
        yield from sorted(filter(is_tracks, alike), key=lambda one: version_of(one)[1])[-1:]
        if self._experiment:
            yield from filter(Path.exists, self._experiment.scanned_tracks)
            yield self._experiment.people

    def _matched(
        self, paths: Sequence[Path], source: Path, is_alone: bool = True
    ) -> dict[Path, Followed]:
        sequences = self._sequences(source)
        tracked = [one.tracked for one in sequences.values()]
        found = (
            sequences_of(paths, tracked) if is_alone else {x: named_like(x, tracked) for x in paths}
        )
        return {path: sequences[one.name] for path, one in found.items() if one}

    def _sequences(self, source: Path) -> Found:
        if (source := source.resolve()) not in self._placed:
            placed = Path(mkdtemp(prefix="dyadflow-"), PEOPLE_FILE)
            atexit.register(shutil.rmtree, placed.parent, ignore_errors=True)
            place_people(source, Output(placed, {}), self._settings)
            self._placed[source] = _listed(placed, source, Path.cwd())
        return self._placed[source]

    def _people(
        self, recordings: Sequence[Recording], found: dict[Path, Followed], is_scan: bool
    ) -> TrackedPeople:
        coded = {_identity(one): path for path, one in self._own.items()}
        of, unfit, renamed, assumed = {}, [], dict[Path, Path](), dict[str, Clock]()
        for recording in recordings:
            one = found[recording.path]
            # Retrain must meet one sequence under one path, which is that of its coding.
            usual = coded.get(_identity(one), recording.path)
            clock, is_assumed = self._clock(recording, one, _identity(one) in coded, is_scan)
            video = self._video(usual, one.tracked)
            has_video = _is_footage(video)
            if has_video and not self._keeps_time(video, one.tracked, clock):
                has_video = False
                unfit.append(video.name)
            assumed |= {one.tracked.name: clock} if is_assumed else {}
            renamed |= {recording.path.resolve(): video, usual.resolve(): video}
            of[video.resolve()] = one._replace(clock=clock, has_video=has_video)
        self.notes += on_assumed_rate(assumed, "--fps")
        if unfit:
            self.notes.append(
                f"These videos have another frame rate than was assumed for their tracks, so only "
                f"the tracks are shown: {first_few(unfit)}."
            )
        return TrackedPeople(of, renamed, self._own)

    def _clock(
        self, recording: Recording, one: Followed, is_coded: bool, is_scan: bool
    ) -> tuple[Clock, bool]:
        """Return the clock by which the times of its events were counted."""
        tracked, given = one.tracked, self._settings.fps
        if is_coded and not self._fps and tracked.name in self._clocks:
            return self._clocks[tracked.name], False
        video = recording.path
        if is_scan and self._experiment and self._experiment.is_of_tracks_alone:
            video = tracked.path if video.name == video_stem(video) else video
        rates = [clock.fps for clock in self._clocks.values()] or [USUAL_FPS]
        usual = recording.stated_fps or given or mode(rates)
        is_own = self._experiment and one.source == self._experiment.people
        clock, is_assumed = clock_of(
            tracked, video, self._fps or (given if is_own else None), usual
        )
        return clock, is_assumed and not (recording.stated_fps or given)

    def _video(self, path: Path, tracked: Tracked) -> Path:
        """Look where the output will be read to mean it, and then beside the tracks."""
        neighbours = (x for x in (self._output, tracked.stated.file) if x.parent.is_dir())
        videos = (self._media.find(one, [str(path)])[str(path)] for one in neighbours)
        return path if path.exists() else next(filter(Path.exists, videos), path)

    def _keeps_time(self, video: Path, tracked: Tracked, clock: Clock) -> bool:
        """Tracks with no rate of their own are the video's, frame for frame."""
        if self._fps or self._settings.fps or tracked.stated.fps:
            return True
        return abs((video_rate(video) or clock.fps) / clock.fps - 1) < SAME_RATE


def _listed(placed: Path, source: Path, home: Path) -> Found:
    found = {}
    with hdf5.opened(placed, PEOPLE) as file:
        for name, node in ((file[key].attrs["name"], file[key]) for key in file):
            frames = range(int(node["frame"][0]), int(node["frame"][-1]) + 1)
            stated = read_stated(node)
            stated = stated._replace(file=home / stated.file)
            tracked = Tracked(name, stated, dict.fromkeys(hdf5.text(node["names"]), frames))
            found[name] = Followed(tracked, tracked.clock(USUAL_FPS), placed, source)
    return found


def _clocks(pairs: Path) -> dict[str, Clock]:
    with hdf5.opened(pairs, PAIRS) as file:
        return {file[key].attrs["name"]: read_clock(file[key]) for key in file}


def _identity(one: Followed) -> tuple[str, Path]:
    return one.tracked.name, one.tracked.stated.file.resolve()


def _is_footage(path: Path) -> bool:
    if path.is_dir():
        return any(FRAME_NAME.fullmatch(one.name) for one in path.iterdir())
    return path.exists()
