"""What a review adds is trained on, and never tested."""

from dataclasses import replace
from math import inf
from pathlib import Path

import pytest

from dyadflow.core.chunks import Block
from dyadflow.core.events import Event
from dyadflow.core.excerpts import Footage
from dyadflow.core.matching import mistakes_in
from dyadflow.core.recordings import Clip, Recording
from dyadflow.core.reviews import as_trained
from dyadflow.errors import DyadflowError
from dyadflow.evaluation.blocks import block_folds
from dyadflow.evaluation.folds import make_folds

HUG = Event(1, 3, "hug", picked=True)


def block(name, group, **coding):
    recording = as_trained(Recording(Path(name), key=name, **coding))
    return Block(recording, Footage(Path(name)), 0, inf, {}, name, name, group)


REVIEWED = [
    block("checked", "Ann", events=(HUG,), checks=(HUG,), watched=()),
    block("watched", "Cy", watched=((0, 9),), picked=((0, 9),)),
]


def test_picked_time_trains_every_fold_but_that_of_its_own_group():
    blocks = [block("a", "Ann"), block("b", "Bob"), *REVIEWED]
    final, folds = block_folds(blocks, "leave-one-group-out", 5, 0)
    assert len(final.train) == 4
    assert [[[one.name for one in side] for side in (fold.train, fold.test)] for fold in folds] == [
        [["b", "watched"], ["a"]],
        [["a", "checked", "watched"], ["b"]],
    ]


def test_a_review_alone_cannot_be_tested():
    with pytest.raises(DyadflowError, match="nothing to test on"):
        block_folds(REVIEWED, "leave-one-group-out", 5, 0)


def test_a_corrected_clip_keeps_its_fold_and_is_tested_against_its_first_label():
    clips = [
        replace(Clip.of(Path(f"{n}.mp4"), "ab"[n % 2]), key=f"{n}", name=f"{n}") for n in range(8)
    ]
    clips = [replace(one, recording=replace(one.recording, key=one.key)) for one in clips]
    corrected = [replace(clips[0], event=replace(clips[0].event, label="b"), was="a"), *clips[1:]]
    before, after = (make_folds(own, "k-fold", 2, 0) for own in (clips, corrected))
    assert [[(one.key, one.label) for one in fold.test] for fold in after] == [
        [(one.key, one.label) for one in fold.test] for fold in before
    ]
    assert [one.label for fold in after for one in fold.train if one.key == "0"] == ["b"]


def test_mistakes_pair_what_was_said_with_what_was_found_in_its_place():
    said = [Event(0, 4, "hug"), Event(10, 14, "kick"), Event(20, 30, "hug"), Event(40, 44, "hug")]
    found = [Event(0, 3, "hug"), Event(10, 14, "push"), Event(20, 23, "hug"), Event(50, 54, "hug")]
    unwatched = Event(70, 74, "hug")
    sides = (
        Recording(Path(), events=(*found, unwatched)),
        Recording(Path(), events=tuple(said), watched=((0, 60),)),
    )
    assert mistakes_in(*sides) == [
        (said[1], found[1]),
        (said[2], found[2]),
        (said[3], None),
        (None, found[3]),
    ]
