"""An experiment's clips or recordings, divided into folds."""

from collections.abc import Sequence

from dyadflow.data.clip import Clip
from dyadflow.evaluation.folds import Fold, Protocol, final_fold, make_folds
from dyadflow.planning.keys import key_of


class Division:
    """A fold has a key in each stage, from what that stage sees."""

    def __init__(self, clips: Sequence[Clip], protocol: Protocol, parts: int, seed: int) -> None:
        self.clips = clips
        self.final = final_fold(clips)
        self.folds = make_folds(clips, protocol, parts, seed)
        self.keys = {fold: _keys(fold) for fold in (self.final, *self.folds)}
        self.by_key = {key: fold for fold, keys in self.keys.items() for key in keys.values()}
        self.key = key_of(
            protocol,
            [(c.path, c.label, c.group, c.subset, c.split, c.name, c.key) for c in clips],
            [(fold.name, self.keys[fold]) for fold in self.folds],
        )


def _keys(fold: Fold) -> dict[str, str]:
    dictionary = key_of([clip.key for clip in fold.train])
    return {
        "dictionary": dictionary,
        "codes": key_of(dictionary, sorted({clip.key for clip in fold.test})),
        "model": key_of(dictionary, [(clip.label, clip.group) for clip in fold.train]),
    }
