"""Where someone faces if the tracker does not say: the way that they walk, or last walked."""

import numpy as np

from dyadflow.core.people import People, Vectors
from dyadflow.method.pairs.measures import change_a_second, mean_between, within_seconds

WALKING = 0.25  # metres a second, at which a step counts for half
PACE_SPAN, MEMORY = 1.0, 30.0  # seconds
DOUBT = 0.1  # whoever walks for this share of the time is half believed


def inferred_gaze(people: People, fps: float) -> Vectors:
    """Return `people.gaze`, with a guess where that is unknown. A doubtful guess is short."""
    if (is_known := people.gaze != 0).all():
        return people.gaze
    velocity = change_a_second(people, people.place, PACE_SPAN, fps)
    sureness = np.where(is_known, 1, 1 - 1 / (1 + (abs(velocity) / WALKING) ** 4))
    now = np.where(is_known, people.gaze, np.sign(velocity) * sureness)
    around = within_seconds(people, MEMORY, fps)
    usual = mean_between(now, *around) / (mean_between(sureness, *around) + DOUBT)
    return np.asarray(now + (1 - sureness) * usual)
