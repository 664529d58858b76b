"""The names of keypoints: their usual spelling, their order, and which belong together."""

import re
from collections.abc import Mapping, Sequence
from unicodedata import normalize

from dyadflow.errors import DyadflowError

MOST_GROUPS = 8
# Each usual name with its other spellings, from front to back. Separators do not count.
SPELLINGS = {
    "nose": "snout nosetip muzzle beak rostrum",
    "mouth": "",
    "eye": "",
    "eye_inner": "",
    "eye_outer": "",
    "ear": "earbase",
    "head": "headcentre headcenter midhead headmidpoint",
    "head_top": "tophead forehead",
    "neck": "nape neckbase upperneck headbase",
    "shoulder": "shoulders fhip withers",
    "elbow": "",
    "wrist": "",
    "hand": "",
    "thumb": "",
    "index": "",
    "pinky": "",
    "thorax": "chest",
    "centre": "center centroid body bodycentre bodycenter midbody middle mid trunk torso midback "
    "mousecenter spinemid midspine com",
    "spine": "back",
    "side": "lateral lat flank midside",
    "wing": "",
    "fin": "",
    "forepaw": "frontpaw",
    "foreleg": "frontleg",
    "midleg": "",
    "hip": "hips bhip midhip pelvis",
    "abdomen": "",
    "knee": "",
    "ankle": "",
    "heel": "",
    "foot": "",
    "toe": "bigtoe footindex",
    "small_toe": "",
    "hindleg": "backleg rearleg",
    "hindpaw": "backpaw rearpaw",
    "tail_base": "basetail tailroot rootoftail baseoftail tailstart tti rump",
    "tail": "",
    "tail_tip": "tailend tiptail endtail",
}
USUAL = {
    one: name for name, rest in SPELLINGS.items() for one in (name.replace("_", ""), *rest.split())
}
SIDES = {"left": "left", "l": "left", "right": "right", "r": "right"}
SIDED = (
    re.compile(r"(?P<side>left|right)(?P<kind>\D+)(?P<number>\d*)"),
    re.compile(r"(?P<kind>\D+)(?P<side>left|right)(?P<number>\d*)"),
    re.compile(r"(?P<side>[lr])(?P<kind>\D+)(?P<number>\d*)"),
    re.compile(r"(?P<kind>\D+)(?P<side>[lr])(?P<number>\d*)"),
)
SPLIT = re.compile(r"(?:(left|right)_)?(.*?)(?:_(\d+))?")
NUMBERED = re.compile(r"(?:(?:k|kp|kpt|keypoint|point|joint|landmark)_?)?(\d+)")


def _both(*kinds: str) -> list[str]:
    return [f"{side}_{kind}" for kind in kinds for side in ("left", "right")]


def _limb(*kinds: str) -> list[str]:
    return [f"{side}_{kind}" for side in ("right", "left") for kind in kinds]


_ARMS, _LEGS = _limb("shoulder", "elbow", "wrist"), _limb("hip", "knee", "ankle")
_FACE, _LIMBS = [*_limb("eye"), *_limb("ear")], ("shoulder", "elbow", "wrist")
NUMBERINGS = {
    "COCO": ["nose", *_both("eye", "ear", *_LIMBS, "hip", "knee", "ankle")],
    "OpenPose's COCO": ["nose", "neck", *_ARMS, *_LEGS, *_FACE],
    "OpenPose's BODY_25": [
        *("nose", "neck", *_ARMS, "hip", *_LEGS, *_FACE),
        *_limb("heel", "small_toe", "toe")[::-1],
    ],
    "MediaPipe": [
        *("nose", *_limb("eye_outer", "eye", "eye_inner")[::-1]),
        *_both("ear", "mouth", *_LIMBS, "pinky", "index", "thumb"),
        *_both("hip", "knee", "ankle", "heel", "toe"),
    ],
}
OF_ANIMALS = {"tail_base", "tail", "tail_tip", "wing", "fin", "abdomen", "forepaw", "hindpaw"}
OF_PEOPLE = {"shoulder", "elbow", "wrist", "knee", "ankle"}
HEAD = ("nose", "mouth", "eye", "eye_inner", "eye_outer", "ear", "head", "head_top")
GROUPS_OF_PEOPLE = (
    *(HEAD, ("wrist",), ("shoulder",), ("hip",), ("ankle",), ("elbow",), ("knee",)),
    *(("hand", "thumb", "index", "pinky"), ("foot", "heel", "toe", "small_toe")),
    *(("neck",), ("thorax", "centre", "spine")),
)
GROUPS_OF_ANIMALS = (
    *(("nose", "mouth"), ("ear",), ("head", "head_top"), ("neck",), ("centre",), ("thorax",)),
    *(("hip",), ("tail_base",), ("abdomen",), ("shoulder",), ("wing", "fin"), ("side",)),
    *(("spine",), ("forepaw", "foreleg"), ("hindpaw", "hindleg"), ("midleg",)),
    ("eye", "eye_inner", "eye_outer"),
)


def usual_name(name: str) -> str:
    """Return a name in lower case, with underscores and the side first.

    >>> [usual_name(one) for one in ("RWrist", "Ear left", "tailbase", "forelegL4", "Ohr-L")]
    ['right_wrist', 'left_ear', 'tail_base', 'left_foreleg_4', 'left_ohr']
    """
    words = re.findall(r"[^\W\d_]+|\d+", normalize("NFKC", name).casefold())
    squashed = "".join(words)
    if (kind := squashed.rstrip("0123456789")) in USUAL:
        return "_".join(filter(None, [USUAL[kind], squashed[len(kind) :]]))
    for pattern in SIDED:
        if (match := pattern.fullmatch(squashed)) and match["kind"] in USUAL:
            found = SIDES[match["side"]], USUAL[match["kind"]], match["number"]
            return "_".join(filter(None, found))
    sides = [SIDES[word] for word in words if word in SIDES]
    rest = [word for word in words if word not in SIDES]
    if len(sides) == 1 and rest:
        return f"{sides[0]}_{usual_name('_'.join(rest))}"
    return "_".join(words) or name


def usual_names(parts: Sequence[str], renamed: Mapping[str, str]) -> tuple[list[str], str]:
    """Return each part's usual name, and whose numbering that rests on if they are numbers."""
    given = {usual_name(own): usual_name(usual) for own, usual in renamed.items()}
    names = [given.get(name, name) for name in map(usual_name, parts)]
    numbering, by_number = _by_number(names)
    names = by_number or names
    for index, name in enumerate(names):
        if (first := names.index(name)) != index:
            raise DyadflowError(
                f"The keypoints {parts[first]} and {parts[index]} both stand for {name}. Give one "
                "of them another name in pair_features.keypoints."
            )
    if len(names) > 1 and not any(kind_of(name) in SPELLINGS for name in names):
        raise DyadflowError(
            f"None of these keypoints is known by its name: {', '.join(parts)}. Say which is which "
            f"in pair_features.keypoints, as in {{{parts[0]}: nose, {parts[-1]}: tail_base}}. "
            "Other usual names are neck, centre, left_ear, left_shoulder and right_hip."
        )
    return names, numbering


def kind_of(name: str) -> str:
    """Return a usual name without its side and number."""
    return _split(name)[1]


def side_of(name: str) -> int:
    """Return 1 for the left, -1 for the right, and 0 for neither."""
    return {"left": 1, "right": -1, "": 0}[_split(name)[0]]


def from_front_to_back(name: str) -> tuple[int, str, int, str]:
    """The key that orders usual names. Unknown ones come last."""
    side, kind, number = _split(name)
    rank = list(SPELLINGS).index(kind) if kind in SPELLINGS else len(SPELLINGS)
    return rank, kind, int(number or -1), side


def is_person(parts: Sequence[str]) -> bool:
    kinds = {kind_of(name) for name in parts}
    has_arms = bool(kinds & OF_PEOPLE - {"shoulder"}) or {*_both("shoulder")} <= {*parts}
    return has_arms and not kinds & OF_ANIMALS


def part_groups(parts: Sequence[str]) -> dict[str, list[int]]:
    """Return the indices of up to 8 groups of parts, those that tell most of an interaction first.

    >>> part_groups(["tail_tip", "right_ear", "collar", "left_ear", "nose"])
    {'nose': [4], 'ears': [3, 1], 'collar': [2], 'tail_tip': [0]}
    """
    names = [usual_name(part) for part in parts]
    known = GROUPS_OF_PEOPLE if is_person(names) else GROUPS_OF_ANIMALS
    kinds = [kind_of(name) if kind_of(name) in SPELLINGS else _sideless(name) for name in names]
    placed = {"tail", "tail_tip"}.union(*known)
    rest = [(kind,) for kind in SPELLINGS if kind not in placed]
    rest += [(kind,) for kind in dict.fromkeys(kinds) if kind not in SPELLINGS]
    order = sorted(range(len(names)), key=lambda index: from_front_to_back(names[index]))
    groups = {}
    for group in (*known, *rest, ("tail",), ("tail_tip",)):
        if members := [index for index in order if kinds[index] in group]:
            is_pair = group[0] in SPELLINGS and any(side_of(names[index]) for index in members)
            name = "head" if group == HEAD else group[0] + "s" * is_pair
            groups["feet" if name == "foots" else name] = members
    return dict(list(groups.items())[:MOST_GROUPS])


def _split(name: str) -> tuple[str, ...]:
    match = SPLIT.fullmatch(name)
    return match.groups("") if match else ("", name, "")


def _sideless(name: str) -> str:
    return name.removeprefix("left_").removeprefix("right_")


def _by_number(names: Sequence[str]) -> tuple[str, list[str]]:
    """A numbering is told by its first and last numbers, since a table may lack some between."""
    numbers = [int(match[1]) for name in names if (match := NUMBERED.fullmatch(name))]
    if len(numbers) == len(names) and (first := min(numbers)) <= 1:
        for numbering, usual in NUMBERINGS.items():
            if max(numbers) - first + 1 == len(usual):
                return numbering, [usual[number - first] for number in numbers]
    return "", []
