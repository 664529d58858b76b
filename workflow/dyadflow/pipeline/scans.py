"""The recordings that the final model goes through, each in a cached job."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dyadflow.config.schema import Config
from dyadflow.core.excerpts import Footage
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.media import distinct_stems
from dyadflow.io.video.folders import VIDEO_SUFFIXES, list_folder
from dyadflow.pipeline.keys import ContentKeys, key_of
from dyadflow.pipeline.recordings import CodedRecordings
from dyadflow.pipeline.sources import CHANGED, Source, footage_key
from dyadflow.pipeline.tracks import contents_of


class Wanted(NamedTuple):
    path: Path
    content: str
    chunks: list[str]
    """Their keys, if the model reads cached descriptors and not the video itself."""


class Scans:
    def __init__(self, config: Config, source: Source, content_keys: ContentKeys) -> None:
        self._content_keys = content_keys
        self.wanted: list[Wanted] = []
        self.left_out: list[Mapping[str, str]] = []
        self.are_tracks = config.branch == "people"
        paths = (path for typed in config.scan for path in _inputs(typed, self.are_tracks))
        videos = list({path.resolve(): path for path in paths}.values())
        for path, name in zip(videos, distinct_stems(videos), strict=True):
            try:
                content, chunks = self._key_of(path), []
                if isinstance(source, CodedRecordings):
                    chunks = list(source.chunks_of(Footage(path), name))
                self.wanted.append(Wanted(path, content, chunks))
            except DyadflowError as fault:
                self.left_out.append(left_out(path, str(fault)))

    def keyed(self, model: str) -> list[tuple[str, Wanted]]:
        """Return each with the key of its job under the model with that key."""
        return [(key_of(model, one.content, one.chunks), one) for one in self.wanted]

    def path(self, wanted: Wanted) -> Path:
        if self._key_of(wanted.path) != wanted.content:
            raise DyadflowError(CHANGED)
        return wanted.path

    def _key_of(self, path: Path) -> str:
        """The paths of tracks name their sequences, and a video beside them may give their rate."""
        if not self.are_tracks:
            return footage_key(path, self._content_keys)
        contents = contents_of(path, self._content_keys)
        beside = (one for folder in {Path(x).parent for x in contents} for one in folder.iterdir())
        videos = (one for one in beside if one.suffix.lower() in VIDEO_SUFFIXES)
        return key_of(contents, sorted((one.as_posix(), one.stat().st_size) for one in videos))


def left_out(path: Path, message: str) -> Mapping[str, str]:
    return {"path": path.as_posix(), "cause": message.removeprefix(f"{path} ").rstrip(".")}


def _inputs(typed: str, are_tracks: bool) -> list[Path]:
    if not (path := Path(typed).expanduser()).exists():
        raise DyadflowError(f"scan: there is no file or folder {path}")
    if are_tracks:
        return [path]
    if not (videos := list_folder(path)[0] if path.is_dir() else [path]):
        raise DyadflowError(f"scan: there are no videos in {path}")
    return videos
