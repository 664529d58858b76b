"""Makes what the page shows of a review's videos, on demand. None of it is written to a disk."""

from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from dyadflow.core.events import Event
from dyadflow.core.excerpts import Excerpt, Footage
from dyadflow.errors import DyadflowError
from dyadflow.review.session import Session

if TYPE_CHECKING:
    from dyadflow.io.video.previews import Shown
    from dyadflow.review.figures import Figures

KEPT_PIECES, KEPT_STILLS, KEPT_TRACKS = 300, 5000, 50


class Viewer:
    """The video libraries are imported on first use, so that the page opens without them."""

    def __init__(self, session: Session) -> None:
        self._session, self._explaining = session, Lock()
        self.shown = lru_cache(None)(self._shown)
        self.piece = lru_cache(KEPT_PIECES)(self._piece)
        self.still = lru_cache(KEPT_STILLS)(self._still)
        self.figures = lru_cache(None)(self._figures)
        self._explained = lru_cache(KEPT_TRACKS)(_explained)

    def tracks(self, name: str) -> dict[str, Any]:
        """Explain an item by the model that held it out."""
        session = self._session
        if (item := session.items.get(name)) is None:
            raise DyadflowError("There is no such event.")
        if session.material.learns_from_tracks:
            raise DyadflowError("The motion is shown only for a model of video alone.")
        event = item.guess
        footage = Footage(item.video, Excerpt(fps=self._fps(item.video)))
        curves = session.findings.curves.get(item.video, ())
        folds = [one for one in curves if one.model and one.start <= (event.start + event.end) / 2]
        model = Path(max(folds, key=attrgetter("start")).model) if folds else None
        clips = session.material.findings.clips | session.findings.clips
        footage, model = clips.get(name, (footage, model))
        if model is None:
            raise DyadflowError("The model of this fold is not known. Run the experiment again.")
        with self._explaining:  # one at a time, so that playing keeps a core
            return self._explained(model, footage, event)

    def has_video(self, video: Path) -> bool:
        followed = self._session.material.people.of.get(video)
        return not followed or followed.has_video

    def _figures(self, video: Path) -> "Figures | None":
        if not (followed := self._session.material.people.of.get(video)):
            return None
        from dyadflow.review.figures import Figures

        return Figures(followed)

    def _fps(self, video: Path) -> float | None:
        return self._session.material.recordings[video].fps

    def _shown(self, video: Path) -> "Shown":
        from dyadflow.io.video.previews import Shown, probe

        if not self.has_video(video) and (figures := self.figures(video)):
            # A coding may go on after the last track.
            seconds = max(figures.seconds, self._session.material.recordings[video].last_moment)
            return Shown(seconds, figures.fps, figures.plane.width, figures.plane.height, False)
        return probe(video, self._fps(video))

    def _piece(self, video: Path, number: int) -> bytes:
        from dyadflow.io.video.previews import piece

        return piece(video, self._fps(video), self.shown(video), number)

    def _still(self, video: Path, event: Event) -> bytes:
        from dyadflow.io.video.previews import still

        if not self.has_video(video) and (figures := self.figures(video)):
            return figures.still(event)
        middle = (event.start + event.end) / 2
        return still(video, self._fps(video), self.shown(video), middle, event.box)


def _explained(model: Path, footage: Footage, event: Event) -> dict[str, Any]:
    from dyadflow.review.tracks import tracks_of

    return tracks_of(model, footage, event)
