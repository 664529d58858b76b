"""The columns of a table of tracked people. Planning reads them, so this needs no numpy."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dyadflow.errors import DyadflowError
from dyadflow.io.tables.names import column_name

if TYPE_CHECKING:
    from dyadflow.core.people import Form

FORMS: "dict[Form, tuple[str, ...]]" = {
    "headings": ("heading",),
    "poses": tuple(f"pose_{k}" for k in range(8)),
    "boxes": ("width", "height", "facing"),
}
CONFIDENCE = ("confidence", "conf", "score", "likelihood", "probability", "prob", "visibility")
# Each column's own name comes first, and wins over the others.
HEADINGS = {
    "sequence": ("sequence", "sequence_id", "seq", "video", "video_id", "video_name", "recording"),
    "frame": ("frame", "frame_idx", "frame_id", "frame_index", "frame_number", "frame_no"),
    "person": (
        *("person", "person_id", "track", "track_id", "tracker_id", "track_name", "individual"),
        *("individuals", "animal", "animal_id", "subject", "identity", "object_id", "id"),
    ),
    "keypoint": (
        *("keypoint", "keypoint_name", "keypoints", "bodypart", "bodyparts", "body_part", "part"),
        *("joint", "joint_name", "node", "landmark", "point", "kp", "kpt", "keypoint_id"),
        *("keypoint_index", "keypoint_idx", "joint_id", "landmark_id"),
    ),
    "x": ("x", "x_px", "left", "x1", "xmin", "x_min"),
    "y": ("y", "y_px", "top", "y1", "ymin", "y_min"),
    "width": ("width", "w"),
    "height": ("height", "h"),
    "right": ("x2", "xmax", "x_max"),
    "bottom": ("y2", "ymax", "y_max"),
    "confidence": ("keypoint_confidence", "keypoint_score", *CONFIDENCE),
    **{name: (name,) for name in ("heading", "facing", *FORMS["poses"])},
}
X_OF_A_PART = (re.compile(r"(?P<part>.+)[._]x"), re.compile(r"x_?(?P<part>.+)"))
SLEAP_SCORE = "instance.score"
NO_PARTS = ("box", "bbox", "min", "max")


class Layout(NamedTuple):
    form: "Form"
    columns: dict[str, str]
    """The table's heading for each column that is used."""
    parts: dict[str, tuple[str, ...]]
    """If each keypoint has columns of its own: its x, its y and perhaps its confidence."""
    unused: list[str]

    @property
    def headings(self) -> list[str]:
        return [*self.columns.values(), *(one for part in self.parts.values() for one in part)]

    @property
    def names(self) -> list[str]:
        """The headings of the columns that hold names."""
        named = (self.columns.get(name) for name in ("sequence", "person", "keypoint"))
        return [heading for heading in named if heading]


def is_header(cells: Sequence[str]) -> bool:
    """Tell whether a row heads frames and positions, be it with or without people."""
    names = list(map(column_name, cells))
    found = _columns(names)
    return "frame" in found and ({"x", "y"} <= set(found) or bool(_parts(names)))


def layout_of(path: Path, header: Sequence[str]) -> Layout:
    names = [name for name in map(column_name, header) if name]
    found, parts = _columns(names), _parts(names)
    if "person" not in found:
        raise no_identities(path, "it has no column named person, track_id or id")
    if {"heading", "pose_0"} & set(found):  # on the ground, a `w` or an `h` is not a box's
        found = {name: one for name, one in found.items() if one not in ("w", "h")}
    is_plain = {"x", "y"} <= set(found)
    has_facing = is_plain and bool({"heading", "pose_0", "facing"} & set(found))
    form: Form = "keypoints"
    used: tuple[str, ...] = ()
    if is_plain and "keypoint" in found and not has_facing:
        used, parts = ("keypoint", "x", "y", "confidence"), {}
    elif is_plain and (has_facing or len(parts) < 3):
        form, parts = _form_of(path, found), {}
        corner = ("right", "bottom") if form == "boxes" and "width" not in found else ()
        used = ("x", "y", *FORMS[form], *corner)
    columns = {
        name: found[name] for name in ("sequence", "frame", "person", *used) if name in found
    }
    taken = Layout(form, columns, parts, []).headings
    return Layout(form, columns, parts, [name for name in names if name not in taken])


def no_identities(path: Path, evidence: str) -> DyadflowError:
    return DyadflowError(
        f"{path} holds detections without ids: {evidence}. Run a tracker on them first, so that "
        "each person keeps one id from frame to frame."
    )


def _columns(names: Collection[str]) -> dict[str, str]:
    found = {name: [one for one in usual if one in names] for name, usual in HEADINGS.items()}
    return {name: headings[0] for name, headings in found.items() if headings}


def _parts(names: Sequence[str]) -> dict[str, tuple[str, ...]]:
    parts = {}
    for name in names:
        match = X_OF_A_PART[0].fullmatch(name) or X_OF_A_PART[1].fullmatch(name)
        if match and match["part"] not in NO_PARTS:
            at = len(name) - 1 if match.re is X_OF_A_PART[0] else 0
            y, *scores = (name[:at] + one + name[at + 1 :] for one in ("y", *CONFIDENCE, *"cpv"))
            if y in names:
                parts[match["part"]] = (name, y, *[one for one in scores if one in names][:1])
    return parts


def _form_of(path: Path, names: Collection[str]) -> "Form":
    is_box = {"width", "height"} <= set(names) or {"right", "bottom"} <= set(names)
    forms = [form for form, columns in FORMS.items() if set(columns) <= set(names)]
    if not forms and is_box:
        return "boxes"
    if not forms and not any(one in names for columns in FORMS.values() for one in columns):
        return "headings"
    if len(forms) != 1:
        raise DyadflowError(
            f"{path} needs x and y alone, or with exactly one of: a heading column; the columns "
            "pose_0 to pose_7; or, for boxes in the image, width, height and perhaps facing."
        )
    if forms != ["boxes"] and {"width", "height"} <= set(names):
        raise DyadflowError(
            f"{path} has the width and height of a box, but a heading or pose on the ground. For "
            "boxes, give a facing column. If x and y are metres, remove the width and height."
        )
    return forms[0]
