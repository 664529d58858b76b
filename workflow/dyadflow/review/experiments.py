"""The experiment that a review belongs to, and whose settings it retrains with."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dyadflow.core.recordings import Clip, Recording
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.recordings import read_recordings
from dyadflow.io.artifacts.clip_index import CLIP_INDEX, read_clip_index
from dyadflow.io.results import CODED, CONFIG, PEOPLE_FILE

if TYPE_CHECKING:
    from dyadflow.io.artifacts.model import StoredPairModel

RESULTS = "results"
RETRAINED = "review-"  # starts the name of a review's own results


@dataclass(frozen=True)
class Experiment:
    folder: Path
    media: Sequence[Path] = ()

    def __post_init__(self) -> None:
        if not (self.folder / CONFIG).is_file():
            raise DyadflowError(f"{self.folder} is no experiment's folder: it has no {CONFIG}.")
        if not is_experiment(self.folder):
            raise DyadflowError(f"{self.folder} has no {CODED}. Run the experiment again.")

    @property
    def home(self) -> Path:
        """The folder that it was run in, from which the paths of its config start."""
        parent = self.folder.resolve().parent
        return parent.parent if parent.name == RESULTS else Path.cwd()

    @cached_property
    def config(self) -> dict[str, Any]:
        from dyadflow.config.files import read_config  # slow to import, and only Retrain needs it

        return read_config(self.folder / CONFIG)

    @property
    def is_of_clips(self) -> bool:
        return not (self.folder / CODED).is_file()

    @cached_property
    def coded(self) -> list[Recording]:
        """A label for no interaction is no event, and no model finds it."""
        coded = [] if self.is_of_clips else self.read(CODED)
        if not (self.has_tracks and (background := self.pair_model.detector.background)):
            return coded
        return [
            replace(one, events=tuple(x for x in one.events if x.label not in background))
            for one in coded
        ]

    @property
    def has_tracks(self) -> bool:
        return (self.folder / PEOPLE_FILE).is_file()

    @property
    def is_of_tracks_alone(self) -> bool:
        return self.has_tracks and not self.config.get("recordings")

    @property
    def people(self) -> Path:
        return self._path(self.config["people"])

    @property
    def scanned_tracks(self) -> list[Path]:
        return list(map(self._path, self.config["scan"])) if self.is_of_tracks_alone else []

    @cached_property
    def pair_model(self) -> "StoredPairModel":
        from dyadflow.io.artifacts import model  # slow to import, and only tracks need it

        stored = model.read_model(self.folder / "model.pkl")
        pairs = stored.pairs if isinstance(stored, model.StoredTrackedModel) else stored
        if not isinstance(pairs, model.StoredPairModel):
            raise DyadflowError(f"{self.folder} has tracks, but its model has not. Run it again.")
        return pairs

    @property
    def directed(self) -> list[str]:
        """The labels whose actor the model tells from their recipient."""
        if not self.has_tracks:
            return []
        from dyadflow.io.artifacts.model import directed_labels  # slow to import

        return directed_labels(self.pair_model)

    @cached_property
    def clips(self) -> list[tuple[Clip, Path | None]]:
        """Each with the model that tested it."""
        return read_clip_index(self.folder, self.home) if self.is_of_clips else []

    @property
    def labels(self) -> set[str]:
        return {clip.label for clip, _ in self.clips}.union(*(one.labels for one in self.coded))

    def read(self, table: str) -> list[Recording]:
        return read_recordings(self.folder / table, self.media, need_media=False)

    def _path(self, typed: str) -> Path:
        return (self.home / Path(typed).expanduser()).resolve()


def is_experiment(folder: Path) -> bool:
    has_labels = (folder / CODED).is_file() or (folder / CLIP_INDEX).is_file()
    return has_labels and (folder / CONFIG).is_file()


def experiment_behind(table: Path, labels: Collection[str]) -> Experiment | None:
    """Return the one whose folder holds the scan, or else the only one here with its labels."""
    if is_experiment(table.parent):
        return Experiment(table.parent)
    folders = (one for one in Path(RESULTS).glob("*/") if not one.name.startswith(RETRAINED))
    experiments = map(Experiment, filter(is_experiment, folders))
    fitting = [one for one in experiments if labels and set(labels) <= one.labels]
    return fitting[0] if len(fitting) == 1 else None
