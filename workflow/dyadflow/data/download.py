"""Fetch UT-Interaction from its authors, check it and unpack it."""

import hashlib
import io
import zlib
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.error import HTTPError
from urllib.request import urlopen
from zipfile import BadZipFile, ZipFile

from dyadflow.data.ut_interaction import FILE_NAME
from dyadflow.errors import DyadflowError
from dyadflow.storage.atomic import atomic

OFFICIAL_ADDRESS = "https://cvrc.ece.utexas.edu/SDHA2010/videos/competition_1"
# Digests of the clips and not of the archives, which differ between mirrors in all but the clips.
DIGESTS = {
    "segmented_set1": "8fd7c05617eb7c72293aaa8ccfcf84a82551a0601b498d92fd36c680b119c741",
    "segmented_set2": "cc5144db847f696457545a10b174292fee9d0760f1d79da3604e3f0b516762ce",
}
MOST_BYTES = 64 * 2**20
TIMEOUT_SECONDS = 30


def download_ut(target: Path, address: str, digests: Mapping[str, str] = DIGESTS) -> None:
    """Make the folder `target`, with a subfolder a set, or leave nothing."""
    with atomic(target) as scratch:
        for part, digest in digests.items():
            url = f"{address.rstrip('/')}/ut-interaction_{part}.zip"
            clips = _clips_in(_fetch(url), url)
            if digest_of(clips) != digest:
                raise _failure(url, "its clips are not those of UT-Interaction")
            (scratch / part).mkdir(parents=True)
            for name, content in clips.items():
                (scratch / part / name).write_bytes(content)


def digest_of(clips: Mapping[str, bytes]) -> str:
    return hashlib.sha256(
        b"".join(name.encode() + clips[name] for name in sorted(clips))
    ).hexdigest()


def _fetch(url: str) -> bytes:
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            return bytes(response.read(MOST_BYTES))
    except HTTPError as error:
        with error:  # it holds the connection open
            raise _failure(url, f"the server answered {error.code} {error.reason}") from None
    except (OSError, HTTPException, ValueError) as error:
        raise _failure(url, str(getattr(error, "reason", error))) from None


def _clips_in(archive: bytes, url: str) -> dict[str, bytes]:
    """Return the clips by bare file name: an archive's own paths never reach the disk."""
    try:
        with ZipFile(io.BytesIO(archive)) as zipped:
            members = {PurePosixPath(member.filename).name: member for member in zipped.infolist()}
            clips = {name: member for name, member in members.items() if FILE_NAME.fullmatch(name)}
            if sum(member.file_size for member in clips.values()) > MOST_BYTES:
                raise _failure(url, "it is far larger than UT-Interaction")
            return {name: zipped.read(member) for name, member in clips.items()}
    except (BadZipFile, zlib.error):
        raise _failure(url, "it is cut off, damaged or no zip archive") from None


def _failure(url: str, cause: str) -> DyadflowError:
    return DyadflowError(
        f"Could not get {url}: {cause}.\n"
        "To use a local copy, unpack ut-interaction_segmented_set1.zip and "
        "ut-interaction_segmented_set2.zip into one folder and run with --config videos=THAT_FOLDER"
    )
