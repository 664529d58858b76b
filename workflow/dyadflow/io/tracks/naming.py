"""What the name of a tracker's file says: the video, and which version of its tracks this is."""

import re
from pathlib import Path, PureWindowsPath

VIDEO_SUFFIX = re.compile(r"\.(mp4|avi|mov|mkv|m4v|mpe?g|wmv|webm|mts|mj2|seq)$", re.IGNORECASE)
NETWORKS = "resnet|mobnet|effnet|dlcrnet|hrnet|dekr|rtmpose|cspnext|topdown|ctd"
# A video or a project may have DLC in its own name, so the surer pattern comes first.
SCORERS = (
    re.compile(rf"(?<=.)((DLC|DeepCut)_(?i:{NETWORKS})|_superanimal_).*"),
    re.compile(r"(?<=.)DLC_.*"),
)
REFINED = re.compile(r"(?P<stitched>_(el|bx|sk))?(?P<filtered>_?filtered)?$")
SLEAP_PREFIX = re.compile(r"^.*?\.\d{3}_(?=.+\.analysis$)|^labels\.v\d+\.\d{3}_")
SLEAP_SUFFIX = re.compile(r"(?<=.)(\.\d{6}_\d{6})?(\.(analysis|predictions|tracked|pkg))+$")
TRUTH = re.compile(r"(^|[-_.])gt$", re.IGNORECASE)
MOT_FOLDERS = ("gt", "det")


def sequence_of(path: Path) -> str:
    """Return the name of the video that a file seems to be about, or else its own."""
    if path.stem.lower() in MOT_FOLDERS:
        return sequence_folder(path.absolute()).resolve().name
    name = path.stem
    for scorer in SCORERS:
        if match := scorer.search(name):
            return name[: match.start()].rstrip("_") or name
    name = TRUTH.sub("", SLEAP_SUFFIX.sub("", SLEAP_PREFIX.sub("", name)))
    return VIDEO_SUFFIX.sub("", name) or path.stem


def sequence_folder(path: Path) -> Path:
    return path.parent.parent if path.parent.name.lower() in MOT_FOLDERS else path.parent


def video_name(stored_path: str) -> str:
    """Return the name in a path that was written on any system, if it is that of a video."""
    name = PureWindowsPath(stored_path).name
    return name if VIDEO_SUFFIX.search(name) else ""


def version_of(path: Path) -> tuple[Path, tuple[bool, ...]]:
    """Return what all versions of one result have in common, and a rank: the highest is read.

    HDF5 goes before CSV, since DeepLabCut saves corrections to that file alone.
    """
    refined = REFINED.search(path.stem)
    assert refined  # all of it is optional
    is_scored = any(scorer.search(path.stem) for scorer in SCORERS)
    stem = path.stem[: refined.start()] if is_scored else path.stem
    rank = bool(refined["filtered"]), bool(refined["stitched"]), path.suffix.lower() != ".csv"
    return path.with_name(f"{stem}.h5"), rank
