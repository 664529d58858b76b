"""A checksum after the end of a pickle or an npy file, where their own readers do not look."""

import zlib
from pathlib import Path

from dyadflow.errors import DyadflowError
from dyadflow.storage.atomic import atomic

LENGTH = 4


def write_checked(path: Path, content: bytes) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(content + zlib.crc32(content).to_bytes(LENGTH))


def verify(path: Path, content: bytes) -> None:
    if zlib.crc32(content[:-LENGTH]).to_bytes(LENGTH) != content[-LENGTH:]:
        raise DyadflowError(f"{path} is damaged: it has changed since dyadflow wrote it.")
