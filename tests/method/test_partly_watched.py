"""Time that was checked for one label teaches nothing about the others."""

from dataclasses import replace
from functools import partial

import numpy as np

from dyadflow.core.matching import count_matches
from dyadflow.core.spans import ALWAYS, union
from dyadflow.method.detection.targets import Tape
from dyadflow.method.detection.training import train_detector
from method.test_detection import CODES, PARAMETERS, bouts, found_in, steps


def test_an_accepted_punch_does_not_teach_that_there_is_no_aggression():
    rng = np.random.default_rng(0)
    coded, *reviewed, new = (bouts(rng, "punch", 4) for _ in range(7))

    def with_aggression(punches):
        return [*punches, *(replace(one, label="aggression") for one in punches)]

    def trained(is_partly):
        tapes = [Tape(partial(steps, coded, 0), with_aggression(coded), ALWAYS, "coded")]
        for seed, punches in enumerate(reviewed, start=1):
            spans = union((one.start, one.end) for one in punches)
            review = {"partly": spans, "checks": punches} if is_partly else {}
            tapes.append(Tape(partial(steps, punches, seed), punches, spans, f"{seed}", **review))
        return train_detector(tapes, CODES, PARAMETERS)

    detector = trained(is_partly=True)
    assert count_matches(found_in(new, detector), with_aggression(new)).f1 == 1
    assert count_matches(found_in(new, trained(is_partly=False)), with_aggression(new)).f1 < 1
    assert all(seconds <= 120 for seconds, _ in detector.learning_curve)
