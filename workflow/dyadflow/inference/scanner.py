"""What models of clips and of recordings have in common: both can go through a recording."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import ClassVar, Self
from warnings import warn

from pydantic import ValidationError

from dyadflow.config.parameters import VideoParameters
from dyadflow.core.chunks import PairViews
from dyadflow.core.events import Event, EventRules
from dyadflow.core.excerpts import WHOLE, Excerpt, Footage, Gap
from dyadflow.errors import DyadflowError, listed
from dyadflow.inference.network import Network
from dyadflow.inference.scanning import Scan
from dyadflow.io.video.playback import declared_seconds

Video = str | PathLike[str]


class Scanner(ABC):
    parameters: VideoParameters
    input: ClassVar[str]

    @property
    @abstractmethod
    def labels(self) -> list[str]: ...

    @abstractmethod
    def background_labels(self, given: Sequence[str] | None = None) -> list[str]: ...

    @abstractmethod
    def watch(
        self,
        video: Path,
        excerpt: Excerpt,
        rules: EventRules,
        on_progress: Callable[[float], object],
        pairs: PairViews | None = None,
    ) -> Scan:
        """Return all that a scan finds out. With `pairs`, it looks at each of those by itself."""

    def seconds_of(self, video: Footage) -> float:
        """Return how long a recording says that it lasts, which may be wrong, or 0."""
        return declared_seconds(video.path, video.excerpt.fps)

    @cached_property
    def network(self) -> Network | None:
        """Its pretrained network, if it has one. That is downloaded if need be, and checked."""
        return Network.of(self.parameters.network) if self.parameters.network.model else None

    def with_network(self, name: str | PathLike[str]) -> Self:
        """Return the model with its network taken from that folder, or that name on the hub.

        The weights have to be those that it was trained with.
        """
        if not self.parameters.network.model:
            raise DyadflowError("This model was trained without a network, so it takes none.")
        network = self.parameters.network.model_copy(
            update={"model": fspath(name), "revision": None}
        )
        return replace(self, parameters=self.parameters.model_copy(update={"network": network}))  # type: ignore[type-var]

    def ignoring(self, boxes: Iterable[Sequence[float]]) -> Self:
        """Return the model with these boxes to ignore in place of its own, as for another camera.

        Each is x, y, width and height, in pixels or in shares of the frame.
        """
        settings = self.parameters.model_dump()
        settings["trajectories"]["ignore"] = boxes = list(boxes)
        try:
            return replace(self, parameters=VideoParameters.model_validate(settings))  # type: ignore[type-var]
        except ValidationError:
            raise DyadflowError(
                f"A box to ignore is x, y, width and height, and has some size. Not so: {boxes}"
            ) from None

    def scan(
        self,
        video: Video,
        excerpt: Excerpt = WHOLE,
        rules: EventRules = EventRules(),  # noqa: B008
        on_progress: Callable[[float], object] = lambda seconds: None,
        on_gap: Callable[[Gap], object] | None = None,
    ) -> list[Event]:
        """Return the interactions in a recording of any length, in the order of their starts.

        `on_progress` is called now and then with the time that the scan has reached, in seconds.
        `on_gap` is called with each stretch that could not be watched, since it is damaged or has
        too few frames. Without it, a warning lists them. Another warning tells if most of the
        motion is beyond the model.
        """
        events, gaps, note, _ = self.watch(Path(video), excerpt, rules, on_progress)
        if note:
            warn(note, stacklevel=2)
        if on_gap:
            for gap in gaps:
                on_gap(gap)
        elif gaps:
            warn(not_watched(video, gaps), stacklevel=2)
        return events


def not_watched(video: Video, gaps: Sequence[Gap]) -> str:
    seconds = sum(gap.end - gap.start for gap in gaps)
    heading = f"{seconds:.1f} s of {video} were not watched, and may hold more events:"
    return listed(heading, [f"It {gap}." for gap in gaps])
