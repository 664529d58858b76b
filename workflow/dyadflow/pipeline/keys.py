"""Short names that stand for values, libraries and the contents of files."""

import hashlib
import json
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.metadata import distributions
from pathlib import Path

from dyadflow.errors import DyadflowError
from dyadflow.io.artifacts.formats import digest_of
from dyadflow.io.atomic import write_text

KEY_LENGTH = 16
# The distributions that may provide a module, where their names differ from its own.
DISTRIBUTIONS = {
    "cv2": [
        f"opencv{more}-python{bare}" for more in ("", "-contrib") for bare in ("", "-headless")
    ],
    "sklearn": ["scikit-learn"],
}


def key_of(*values: object) -> str:
    text = json.dumps(values, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:KEY_LENGTH]


@cache
def library_versions(module: str) -> list[str]:
    """Return what is installed of a library, without the time that importing it would take."""
    names = DISTRIBUTIONS.get(module, [module])
    versions = [one.version for name in names for one in distributions(name=name)]
    if module == "av":  # outside its wheels, it takes whichever FFmpeg is there
        versions.append(import_module("av").ffmpeg_version_info)
    return sorted(set(versions))


class ContentKeys:
    """Keys for files' contents, remembered so that an unchanged file is read only once."""

    def __init__(self, memory: Path) -> None:
        self.memory = memory
        try:
            self.known: dict[str, list[str]] = json.loads(memory.read_bytes())
        except (OSError, ValueError):
            self.known = {}
        self.has_news = False

    def __call__(self, path: Path) -> str:
        try:
            status = path.stat()
            # The change time also shows a replacement that kept the size and modification time.
            state = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            return self.remembered(str(path.absolute()), state, lambda: digest_of(path))
        except OSError as error:
            raise DyadflowError(f"{path} cannot be read: {error.strerror}.") from None

    def remembered(self, name: str, state: str, compute: Callable[[], str]) -> str:
        """Return the key of something, which is computed only if its `state` has changed."""
        if self.known.get(name, [None])[0] != state:
            self.known[name] = [state, compute()]
            self.has_news = True
        return self.known[name][1]

    def save(self) -> None:
        if self.has_news:
            write_text(self.memory, json.dumps(self.known))
            self.has_news = False
