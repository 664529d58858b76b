"""The format version that every stored file carries."""

from pathlib import Path

from dyadflow.errors import DyadflowError

FORMAT_VERSION = 1


def check_format_version(path: Path, version: object) -> None:
    if version != FORMAT_VERSION:
        raise DyadflowError(
            f"{path} has format version {version}, and this dyadflow reads version "
            f"{FORMAT_VERSION}. Upgrade dyadflow to open it."
        )
