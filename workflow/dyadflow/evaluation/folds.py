"""The protocols: which clips train and which test in each fold."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

from dyadflow.data.clip import Clip
from dyadflow.errors import DyadflowError, listed
from dyadflow.excerpt import clock

Protocol = Literal["leave-one-group-out", "k-fold", "leave-one-out", "split", "none"]

MOST_PLACES = 1_000_000  # every fold reads every clip


@dataclass(frozen=True, eq=False)
class Fold:
    """Clips are in the order of their keys, so that renaming them changes nothing."""

    name: str
    train: tuple[Clip, ...]
    test: tuple[Clip, ...]


def default_protocol(clips: Sequence[Clip]) -> Protocol:
    return "leave-one-group-out" if any(clip.group for clip in clips) else "k-fold"


def final_fold(clips: Sequence[Clip]) -> Fold:
    """Return the fold that trains on everything, for the model that people use."""
    for copies in _by(attrgetter("key"), clips).values():
        if len({clip.label for clip in copies}) > 1:
            when = f" from {clock(copies[0].excerpt.start)}" if copies[0].excerpt.columns() else ""
            claims = [f"{clip.path}{when}: {clip.label}" for clip in copies]
            raise DyadflowError(listed("One video has several labels:", claims))
    if len(labels := _labels(clips)) < 2:
        raise DyadflowError(f"Everything has the label {labels.pop()!r}; two classes are needed.")
    return _fold("all", sorted(clips, key=attrgetter("key", "group")), test=[])


def make_folds(clips: Sequence[Clip], protocol: Protocol, parts: int, seed: int) -> list[Fold]:
    """Return the folds of every subset, or refuse an evaluation that would mislead."""
    folds = []
    for subset, members in _by(attrgetter("subset"), clips).items():
        members.sort(key=attrgetter("key", "group"))
        tests = _test_sets(members, protocol, parts, seed)
        if len(tests) * len(members) > MOST_PLACES:
            raise DyadflowError(
                f"{protocol} would make {len(tests):,} folds of {len(members):,} clips, and folds "
                f"times clips is limited to {MOST_PLACES:,}. Use protocol=k-fold."
            )
        for name, test in tests.items():
            folds.append(_fold(f"{subset}/{name}" if subset else name, members, test))
    faults = [fault for fold in folds for fault in _faults(fold)]
    if faults:
        heading = f"The {protocol} protocol needs more data or groups (protocol=none only trains):"
        raise DyadflowError(listed(heading, faults, most=5))
    return folds


def _test_sets(
    clips: list[Clip], protocol: Protocol, parts: int, seed: int
) -> dict[str, list[Clip]]:
    match protocol:
        case "none":
            return {}
        case "leave-one-out":
            return _by(attrgetter("name"), clips)
        case "leave-one-group-out":
            groups = _by(attrgetter("group"), clips)
            if len(groups) < 2:
                raise DyadflowError(
                    "leave-one-group-out needs a `group` column with two or more groups in each "
                    "subset. Without groups, use protocol=k-fold, or protocol=none to only train."
                )
            return groups
        case "k-fold":
            return _k_fold(clips, parts, seed)
        case "split":
            return {"test": _sheet_split(clips)}


def _k_fold(clips: list[Clip], parts: int, seed: int) -> dict[str, list[Clip]]:
    from dyadflow.method.parts import stratified_parts  # slow to import; only k-fold needs it

    labels, units = [clip.label for clip in clips], [clip.group or clip.key for clip in clips]
    if not (tests := stratified_parts(labels, units, parts, seed)):
        raise DyadflowError(
            "k-fold needs two or more clips of each class, and never splits a group. "
            "Add clips or groups, or train with protocol=none."
        )
    return {f"fold{number}": [clips[i] for i in test] for number, test in enumerate(tests, 1)}


def _sheet_split(clips: list[Clip]) -> list[Clip]:
    sides = _by(attrgetter("split"), clips)
    if set(sides) != {"train", "test"}:
        raise DyadflowError(
            "protocol=split needs a `split` column with both train and test rows in each subset."
        )
    train_groups = {clip.group for clip in sides["train"] if clip.group}
    if both := sorted(train_groups & {clip.group for clip in sides["test"]}):
        raise DyadflowError(listed("These groups have both train and test rows:", both))
    return sides["test"]


def _fold(name: str, clips: Iterable[Clip], test: list[Clip]) -> Fold:
    # Going by content keeps a test clip's frames out of training, whatever their name or group.
    tested = _by(attrgetter("recording"), test)
    train = {
        clip.key: clip
        for clip in clips
        if not any(clip.excerpt.overlaps(one.excerpt) for one in tested.get(clip.recording, ()))
    }
    return Fold(name, tuple(train.values()), tuple(test))


def _faults(fold: Fold) -> list[str]:
    taught = _labels(fold.train)
    if untaught := sorted(_labels(fold.test) - taught):
        return [f"fold {fold.name} has no training sample of {label!r}" for label in untaught]
    return [f"fold {fold.name} trains on one class only"] if len(taught) < 2 else []


def _labels(clips: Iterable[Clip]) -> set[str]:
    return {label for clip in clips for label in clip.labels}


def _by(key: Callable[[Clip], str], clips: Iterable[Clip]) -> dict[str, list[Clip]]:
    members: dict[str, list[Clip]] = {}
    for clip in clips:
        members.setdefault(key(clip), []).append(clip)
    return dict(sorted(members.items()))
