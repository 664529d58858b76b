"""Each kind of stored file has a format version of its own, and opens in every later release."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from hashlib import file_digest
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

from dyadflow.errors import DyadflowError
from dyadflow.io.atomic import atomic

CHECKSUM_BYTES = 4
DIGEST_LENGTH = 16

Contents = dict[str, Any]


@dataclass(frozen=True)
class Format:
    name: str
    version: int
    """The one that is written. Raise it when a reader has to tell new files from old."""
    migrations: Mapping[int, Callable[[Contents], Contents]] = field(default_factory=dict)
    """For each earlier version, what turns its contents into those of the next."""

    def check(self, path: Path, version: object) -> int:
        """Return a file's version, or refuse one that this release cannot know."""
        if not isinstance(version, Integral) or int(version) < 1:
            raise DyadflowError(f"{path} has format version {version}, which no dyadflow writes.")
        if int(version) > self.version:
            raise DyadflowError(
                f"{path} has format version {version}, and this dyadflow reads {self.name} files "
                f"up to version {self.version}. Upgrade dyadflow to open it."
            )
        return int(version)

    def migrated(self, contents: Contents, version: int) -> Contents:
        """Return the contents of a file of that version in the present format."""
        for earlier in range(version, self.version):
            contents = self.migrations[earlier](contents)
        return contents


def digest_of(file: Path) -> str:
    """Return what stands for any file's content. A stored model knows its network by these."""
    with file.open("rb") as content:
        return file_digest(content, "sha256").hexdigest()[:DIGEST_LENGTH]


def write_checked(path: Path, content: bytes) -> None:
    """Write a pickle or an npy file with a checksum after its end, where they do not look."""
    with atomic(path) as scratch:
        scratch.write_bytes(content + zlib.crc32(content).to_bytes(CHECKSUM_BYTES))


def verify(path: Path, content: bytes) -> None:
    if zlib.crc32(content[:-CHECKSUM_BYTES]).to_bytes(CHECKSUM_BYTES) != content[-CHECKSUM_BYTES:]:
        raise DyadflowError(f"{path} is damaged: it has changed since dyadflow wrote it.")


class Output(NamedTuple):
    """A file to be written, and how it was made."""

    path: Path
    parameters: Mapping[str, Any]
    """Those of its stage and of the stages before it, as in a config file."""
