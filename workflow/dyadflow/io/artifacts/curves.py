"""The scores over time that lie beside a table of found events, as in scanned.scores.json."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dyadflow.core.curves import Curves
from dyadflow.core.recordings import Recording
from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.media import path_from
from dyadflow.io.artifacts.formats import Format
from dyadflow.io.atomic import write_text

CURVES = Format("score curves", version=1)
SCORES = ".scores.json"


def curves_beside(table: Path) -> Path:
    return table.with_suffix(SCORES)


def write_curves(path: Path, recordings: Iterable[Recording]) -> None:
    """Write nothing if no recording has any, as with a model of clips."""
    entries = {path_from(path.parent, r.path): packed(r.curves) for r in recordings if r.curves}
    if entries:
        write_text(path, json.dumps({"format_version": CURVES.version, "recordings": entries}))


def read_curves(path: Path) -> dict[Path, tuple[Curves, ...]]:
    """Return them by the resolved paths of their videos. There are none if the file is absent."""
    if not path.exists():
        return {}
    try:
        contents = json.loads(path.read_bytes())
        CURVES.check(path, contents["format_version"])
        entries = contents["recordings"].items()
        return {(path.parent / video).resolve(): unpacked(own) for video, own in entries}
    except (ValueError, KeyError, TypeError, zlib.error):
        raise DyadflowError(f"{path} is damaged. Delete it, or run the experiment again.") from None


def packed(curves: Iterable[Curves]) -> list[dict[str, Any]]:
    return [
        one._asdict()
        | {"scores": {x: b64encode(zlib.compress(own)).decode() for x, own in one.scores.items()}}
        for one in curves
    ]


def unpacked(entries: Iterable[dict[str, Any]]) -> tuple[Curves, ...]:
    return tuple(
        Curves(
            one["start"],
            {label: zlib.decompress(b64decode(own)) for label, own in one["scores"].items()},
            one["model"],
        )
        for one in entries
    )
