"""The checks of all clips to one list of the damaged: each one's key, and the cause."""

import json
from pathlib import Path

from dyadflow.storage.atomic import write_text


def run(output: Path, checks: list[Path]) -> None:
    causes = {path.stem: path.read_text(encoding="utf-8") for path in checks}
    write_text(output, json.dumps({key: cause for key, cause in causes.items() if cause}))
