"""Whether the two sides agree on the pair, and on who of the two acts."""

import time
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from dyadflow.cli.screen import print_agreement
from dyadflow.core.events import Event
from dyadflow.core.matching import candidates, may_be_one
from dyadflow.core.recordings import Recording
from dyadflow.data_frames import agreement_table
from dyadflow.evaluation.agreement import agreement
from dyadflow.evaluation.tallies import Comparison


def compared(found, truth, name="a", duration=100):
    sides = (
        tuple(Event(start, end, label, 1.0, None, *who) for start, end, label, who in rows)
        for rows in (found, truth)
    )
    return Comparison(*(Recording(Path(name), events=own, duration=duration) for own in sides))


def test_direction_counts_among_the_matches_that_name_both():
    truth = [(0, 9, "kick", "12"), (20, 29, "kick", "12"), (40, 49, "kick", "12")]
    found = [(0, 9, "kick", "12"), (20, 29, "kick", "21"), (40, 49, "kick", "1")]
    both = [(60, 69, "push", "34"), (60, 69, "push", "43"), (80, 89, "wave", "")]
    figures = agreement([compared(found + both, truth + both, name) for name in "ab"])
    assert (figures["event_f1"], figures["direction_accuracy"]) == (1, 3 / 4)
    assert [own["direction_accuracy"] for own in figures["per_class"].values()] == [0.5, 1, None]
    assert figures["direction_accuracy_interval"] == pytest.approx([0.409, 0.929], abs=1e-3)


def test_the_right_label_on_the_wrong_pair_is_a_disagreement():
    truth = [(0, 10, "hug", "12"), (20, 30, "hug", "34")]
    figures = agreement([compared([(0, 10, "hug", "21"), (20, 30, "hug", "35")], truth)])
    # Of three pairs' 300 seconds each side fills 20, and they differ in 20.
    chance = (20 / 300) ** 2 + (280 / 300) ** 2
    assert figures["pair_kappa"] == pytest.approx((280 / 300 - chance) / (1 - chance))
    assert figures["frame_kappa"] == 1


def test_pair_kappa_is_that_of_scikit_learn_over_pairs_and_frames():
    rng, comparisons, cells = np.random.default_rng(0), [], []
    for name, pairs in ("a", ["12", "13", "23"]), ("b", ["12"]):
        grid, sides = np.zeros((2, 2, len(pairs), 100), bool), ([], [])
        for side, label, pair, start, length, order in rng.integers(
            [2, 2, len(pairs), 80, 19, 2], size=(40, 6)
        ).tolist():
            grid[side, label, pair, start : start + length + 1] = True
            sides[side].append(
                (start, start + length + 1, "xy"[label], pairs[pair][:: 1 - 2 * order])
            )
        comparisons.append(compared(*sides, name))
        cells.append(grid.reshape(2, 2, -1))
    expected = [cohen_kappa_score(*own) for own in np.concatenate(cells, axis=2).swapaxes(0, 1)]
    figures = agreement(comparisons)
    assert [own["pair_kappa"] for own in figures["per_class"].values()] == pytest.approx(expected)
    assert figures["pair_kappa"] == pytest.approx(np.mean(expected))


def test_a_missed_label_has_a_pair_kappa_of_0_and_one_without_pairs_has_none():
    truth = [(0, 9, "hug", "12"), (20, 29, "kick", "12"), (40, 49, "wave", "1")]
    figures = agreement([compared([truth[0], (40, 49, "wave", "12")], truth)])
    assert [own["pair_kappa"] for own in figures["per_class"].values()] == [1, 0, None]


@pytest.mark.parametrize(
    ("who", "is_shown"), [("12", True), ("1", False), ("", False), ("AB", False)]
)
def test_they_are_shown_only_if_both_sides_name_the_same_people(capsys, who, is_shown):
    truth = [(0, 9, "hug", "12"), (20, 29, "kick", "12")]
    print_agreement(figures := agreement([compared([(0, 9, "hug", who)], truth)]))
    screen, columns = capsys.readouterr().out, agreement_table(figures).columns
    assert ("direction" in screen, "by pair" in screen) == (is_shown, is_shown)
    for key in "direction_accuracy", "pair_kappa":
        assert (figures[key] is not None) == (f"{key}_low" in columns) == is_shown


def test_the_candidates_are_all_events_whose_people_fit():
    people = [("", ""), ("1", ""), ("", "1"), ("2", ""), ("1", "1"), "12", "21", "13", "34"]
    events = [Event(0, 1, "hug", 1.0, None, *who) for who in people]
    for event, own in zip(events, candidates(events, events, 0.5, 0.5), strict=True):
        expected = [index for index, other in enumerate(events) if may_be_one(event, other)]
        assert sorted(index for _, index in own) == expected


def test_a_crowds_overlapping_events_are_scored_quickly():
    truth = [
        (start + pair / 100, start + 50, "talk", (f"a{pair}", f"b{pair}"))
        for pair in range(800)
        for start in range(0, 600, 60)
    ]
    comparison, began = compared(truth, truth, duration=600), time.process_time()
    figures = agreement([comparison])
    assert time.process_time() - began < 5
    assert [figures[key] for key in ("event_f1", "pair_kappa", "direction_accuracy")] == [1, 1, 1]
