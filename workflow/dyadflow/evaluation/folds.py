"""The protocols: which samples train and which test in each fold."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Generic, Protocol, TypeVar, cast

from dyadflow.config.schema import EvaluationProtocol
from dyadflow.core.excerpts import Excerpt
from dyadflow.core.recordings import Clip
from dyadflow.errors import DyadflowError, listed

MOST_FOLDS_TIMES_CLIPS = 1_000_000  # every fold reads every clip


class Sample(Protocol):
    """What a fold takes or leaves whole: a clip, or a recording."""

    @property
    def name(self) -> str: ...
    @property
    def key(self) -> str: ...
    @property
    def group(self) -> str: ...
    @property
    def subset(self) -> str: ...
    @property
    def split(self) -> str: ...
    @property
    def labels(self) -> frozenset[str]: ...
    @property
    def stratum(self) -> str:
        """What k-fold spreads evenly over its parts."""

    @property
    def content(self) -> tuple[str, Excerpt]:
        """The key of its recording, and the part of that which it is."""

    @property
    def original(self) -> str:
        """The key that it has in common with all that show the same footage."""

    @property
    def overlaps(self) -> frozenset[str]:
        """The originals that show a part of its footage."""


S = TypeVar("S", bound=Sample)


@dataclass(frozen=True, eq=False)
class Fold(Generic[S]):
    """Samples are in the order of their keys, so that renaming them changes nothing."""

    name: str
    train: tuple[S, ...]
    test: tuple[S, ...]


def final_fold(samples: Sequence[S]) -> Fold[S]:
    """Return the fold that trains on everything, for the model that people use."""
    if len(labels := _labels(samples)) < 2:
        raise DyadflowError(f"Everything has the label {labels.pop()!r}; two classes are needed.")
    return fold_of("all", sorted(samples, key=attrgetter("key", "group")), test=[])


def make_folds(
    samples: Sequence[S], protocol: EvaluationProtocol, parts: int, seed: int
) -> list[Fold[S]]:
    """Return the folds of every subset, or refuse an evaluation that would mislead."""
    folds = []
    for subset, members in _by(attrgetter("subset"), samples).items():
        members.sort(key=attrgetter("key", "group"))
        tests = test_sets(members, protocol, parts, seed)
        if len(tests) * len(members) > MOST_FOLDS_TIMES_CLIPS:
            raise DyadflowError(
                f"{protocol} would make {len(tests):,} folds of {len(members):,} clips, and folds "
                f"times clips is limited to {MOST_FOLDS_TIMES_CLIPS:,}. Use protocol=k-fold."
            )
        for name, test in tests.items():
            as_coded = list(map(_uncorrected, test))
            folds.append(fold_of(f"{subset}/{name}" if subset else name, members, as_coded))
    faults = [fault for fold in folds for fault in _faults(fold)]
    if faults:
        heading = f"The {protocol} protocol needs more data or groups (protocol=none only trains):"
        raise DyadflowError(listed(heading, faults, most=5))
    return folds


def _uncorrected(sample: S) -> S:
    """Only the model's mistakes get a second look, so corrected labels would flatter it."""
    return cast(S, sample.uncorrected()) if isinstance(sample, Clip) else sample


def test_sets(
    samples: list[S], protocol: EvaluationProtocol, parts: int, seed: int
) -> dict[str, list[S]]:
    match protocol:
        case "none":
            return {}
        case "leave-one-out":
            return _by(attrgetter("name"), samples)
        case "leave-one-group-out":
            groups = _by(attrgetter("group"), samples)
            if len(groups) < 2:
                raise DyadflowError(
                    "leave-one-group-out needs a `group` column with two or more groups in each "
                    "subset. Without groups, use protocol=k-fold, or protocol=none to only train."
                )
            return groups
        case "k-fold":
            return _k_fold(samples, parts, seed)
        case "split":
            return {"test": _sheet_split(samples)}


def _k_fold(samples: list[S], parts: int, seed: int) -> dict[str, list[S]]:
    from dyadflow.method.sampling import stratified_parts  # planning needs numpy for no other

    labels, units = (
        [sample.stratum for sample in samples],
        [sample.group or sample.original for sample in samples],
    )
    if not (tests := stratified_parts(labels, units, parts, seed)):
        raise DyadflowError(
            "k-fold needs two or more clips of each class, and never splits a group. "
            "Add clips or groups, or train with protocol=none."
        )
    return {f"fold{number}": [samples[i] for i in test] for number, test in enumerate(tests, 1)}


def _sheet_split(samples: list[S]) -> list[S]:
    sides = _by(attrgetter("split"), samples)
    if set(sides) != {"train", "test"}:
        raise DyadflowError(
            "protocol=split needs a `split` column with both train and test rows in each subset."
        )
    train_groups = {sample.group for sample in sides["train"] if sample.group}
    if both := sorted(train_groups & {sample.group for sample in sides["test"]}):
        raise DyadflowError(listed("These groups have both train and test rows:", both))
    return sides["test"]


def fold_of(name: str, samples: Iterable[S], test: list[S]) -> Fold[S]:
    # Going by content keeps a test sample's frames out of training, whatever their name or group.
    tested = _by(lambda sample: sample.content[0], test)
    shown = {key for sample in test for key in (sample.original, *sample.overlaps)}

    def is_tested(sample: S) -> bool:
        recording, excerpt = sample.content
        return sample.original in shown or any(
            excerpt.overlaps(one.content[1]) for one in tested.get(recording, ())
        )

    train = {sample.key: sample for sample in samples if not is_tested(sample)}
    return Fold(name, tuple(train.values()), tuple(test))


def _faults(fold: Fold[S]) -> list[str]:
    taught = _labels(fold.train)
    if untaught := sorted(_labels(fold.test) - taught):
        return [f"fold {fold.name} has no training sample of {label!r}" for label in untaught]
    return [f"fold {fold.name} trains on one class only"] if len(taught) < 2 else []


def _labels(samples: Iterable[S]) -> set[str]:
    return {label for sample in samples for label in sample.labels}


def _by(key: Callable[[S], str], samples: Iterable[S]) -> dict[str, list[S]]:
    members: dict[str, list[S]] = {}
    for sample in samples:
        members.setdefault(key(sample), []).append(sample)
    return dict(sorted(members.items()))
