"""Which cached files the experiments refer to, and what the rest of the cache holds."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from dyadflow.planning.cache import CACHE, DOWNLOADS, RESULTS
from dyadflow.planning.lock import hold_folder
from dyadflow.storage.atomic import write_text

PUBLISHED = ".published"  # in results/<name>/: the files of the results that it shows
PLANNED = ".planned"  # and those of a run that has not finished


@dataclass(frozen=True)
class CachedFile:
    path: Path
    stage: str
    size: int
    in_use: bool


def write_references(path: Path, files: Iterable[str]) -> None:
    write_text(path, "".join(f"{file}\n" for file in sorted(files)))


def survey() -> list[CachedFile]:
    """List the cache. A file is in use if an experiment refers to it, or it goes with one such."""
    lists = [path for name in (PUBLISHED, PLANNED) for path in RESULTS.glob(f"*/{name}")]
    used = {Path(line) for path in lists for line in path.read_text(encoding="utf-8").splitlines()}
    stems, folders = {path.with_suffix("") for path in used}, {path.parent for path in used}
    return [
        CachedFile(
            path,
            stage=path.relative_to(CACHE).parts[0],
            size=path.stat().st_size,
            in_use=path.with_suffix("") in stems
            or (path.name == "params.json" and path.parent in folders)
            or path.is_relative_to(DOWNLOADS),  # which could not be made again offline
        )
        for path in sorted(CACHE.glob("*/**/*"))
        if path.is_file()
    ]


def remove_unused() -> list[CachedFile]:
    hold_folder()
    unused = [file for file in survey() if not file.in_use]
    for file in unused:
        file.path.unlink()
    for folder in sorted(CACHE.glob("*/**/"), reverse=True):
        if not any(folder.iterdir()):
            folder.rmdir()
    return unused
