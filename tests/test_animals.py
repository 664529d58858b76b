"""The simulated mice do what their bouts say, and their files hold them."""

import numpy as np
import pandas as pd

from animals import BODY, BOUTS, FPS, MICE, PARTS, simulate_mice, write_mice
from dyadflow.io.annotations.recordings import read_recordings


def test_the_actor_of_a_sniff_has_its_nose_at_the_others_tail():
    points, events = simulate_mice(seed=1)
    assert {event.label for event in events} == set(BOUTS)
    lengths = [event.end - event.start for event in events]
    assert max(lengths) > 10 * min(lengths)
    for event in (one for one in events if one.label == "sniff_rear"):
        own = points[event.frames(FPS), ..., :2] @ [1, 1j]
        actor, recipient = (own[:, MICE.index(name)] for name in (event.actor, event.recipient))
        nose, tail = PARTS.index("nose"), PARTS.index("tail_base")
        assert np.nanmedian(abs(actor[:, nose] - recipient[:, tail])) < 0.5 * BODY
        assert np.nanmedian(abs(actor[:, tail] - recipient[:, nose])) > BODY


def test_the_files_hold_what_the_seed_gives(tmp_path):
    write_mice(tmp_path, [2], seconds=30)
    (points, events), (file,) = simulate_mice(2, 30), (tmp_path / "tracks").iterdir()
    table = pd.read_csv(file, header=[0, 1, 2, 3], index_col=0)
    assert table.columns.names == ["scorer", "individuals", "bodyparts", "coords"]
    np.testing.assert_allclose(table.to_numpy().reshape(points.shape), points, atol=1e-3)
    (read,) = read_recordings(tmp_path / "events.csv", need_media=False)
    assert [(e.frames(FPS), e.actor) for e in read.events] == [
        (e.frames(FPS), e.actor) for e in events
    ]
