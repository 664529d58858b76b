"""A review of tracks: where it finds them, what it sends of them, and how the page plays them."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from dyadflow.errors import DyadflowError
from dyadflow.io.annotations.recordings import read_recordings
from dyadflow.review.pair_labels import as_events
from dyadflow.review.runs import runs_for
from reviews import Tab, served
from runs import table

HEADER = "path,start,end,label,score,actor,recipient\n"
MARKUP = "<b>Cy</b>"
COLOUR_AT = """([x, y]) => {
  const canvas = document.querySelector("#overlay");
  return [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
}"""


def write_boxes(path, frames=100):
    """MOTChallenge text, whose first frame is 1. The first person moves by a pixel in 10 frames."""
    rows = (
        f"{frame + 1},{person},{left},20,16,50,1,-1,-1,-1\n"
        for frame in range(frames)
        for person, left in ((1, 5 + frame / 10), (2, 40), (3, 70))
    )
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(rows))
    return path


def write_ground(path):
    """Ann faces north at (0, 0), and Bob stands at (2, 1). A third is there from 5 s."""
    places = [("Ann", "0,0,90", 0), ("Bob", "2,1,180", 0), (MARKUP, "4,0,0", 150)]
    rows = (f"{n},{who},{at}\n" for who, at, first in places for n in range(first, 300))
    path.write_text("frame,person,x,y,heading\n" + "".join(rows))
    return path


def scan_of(folder, row):
    (folder / "scan.csv").write_text(f"{HEADER}{row}\n")
    return folder / "scan.csv"


def test_people_are_sent_by_the_stretch_at_the_rate_of_their_video(study):
    people = [write_boxes(study / "tracks/a.txt")]
    tab = Tab(scan_of(study, "a.mp4,1,2,hug,0.9,1,2"), study / "out.csv", people=people)
    about = tab.get("videos/0").json
    assert about["has_video"]
    assert about["people"]["fps"] == 10
    first, *others = tab.get("videos/0/people/1").json
    assert [one["name"] for one in others] == ["2", "3"]
    assert first["frames"] == list(range(30, 90))  # from 4 to 8 s, and a second on either side
    left = {frame: box[0] for frame, box in zip(first["frames"], first["boxes"], strict=True)}
    assert left[80] - left[40] == pytest.approx(4)
    assert tab.get("videos/0/people/99").json == []
    assert tab.client.get("/wrong/videos/0/people/1").status_code == 403
    assert "video alone" in tab.get(f"items/{tab.items[0]['id']}/tracks").json["error"]


def test_tracks_beside_a_scans_made_up_path_are_played_in_place_of_a_video(study):
    write_boxes(study / "tracks/hall.txt")
    tab = Tab(scan_of(study, "tracks/hall,1,2,hug,0.9,1,2"), study / "out.csv", fps=20)
    about = tab.get("videos/0").json
    assert (about["has_video"], about["seconds"], about["fps"]) == (False, 5, 20)
    assert tab.get("videos/0/file").status_code == tab.get("videos/0/pieces/0").status_code == 404
    still = np.array(Image.open(BytesIO(tab.get(f"items/{tab.items[0]['id']}/still").data)), int)
    yellowness = (still[..., 0] - still[..., 2]).sum(axis=0)
    assert yellowness.argmax() < yellowness.argmin()  # the actor is left of the recipient


def test_a_recording_with_neither_video_nor_tracks_is_refused(study):
    scan = scan_of(study, "gone.mp4,1,2,hug,0.9,1,2\nlost.mp4,1,2,hug,0.9,1,2")
    with pytest.raises(DyadflowError, match=r"(?s)gone\.mp4.*--people"):
        Tab(scan, study / "out.csv")
    with pytest.raises(DyadflowError, match="They are hall"):
        Tab(scan, study / "out.csv", people=[write_boxes(study / "hall.txt")])


def test_metres_are_seen_from_above_with_north_up(study):
    tab = Tab(write_ground(study / "yard.csv"), study / "out.csv")
    people = tab.get("videos/0").json["people"]
    assert (people["size"], people["metre"]) == ([300, 150], 50)
    ann, bob = (one for one in tab.get("videos/0/people/0").json if one["name"] != MARKUP)
    assert ann["boxes"][0] == [37.5, 87.5, 25, 25]
    assert ann["gazes"][0] == [0, -1]
    assert bob["boxes"][0] == [137.5, 37.5, 25, 25]
    assert bob["gazes"][0] == [-1, 0]


def test_only_tracked_people_can_be_named_and_decisions_outlast_the_review(study):
    tab = Tab(write_ground(study / "yard.csv"), study / "out.csv")
    item = {"id": "added-1", "video": 0, "verdict": None}
    event = {"start": 1, "end": 2, "label": "hug", "actor": "ann"}
    assert "No track is called 'Di'" in tab.decide(item, event | {"recipient": "Di"}, 422)["error"]
    tab.decide(item, event | {"recipient": "Bob"})
    (kept,) = Tab(study / "yard.csv", study / "out.csv").items
    assert (kept["verdict"]["actor"], kept["verdict"]["recipient"]) == ("Ann", "Bob")


@pytest.mark.parametrize(("name", "key"), [("a", "recordings"), ("hall", "pairs")])
def test_retrain_learns_from_the_video_too_only_if_it_is_there(study, name, key):
    tracks = write_boxes(study / f"{name}.txt")
    tab = Tab(tracks, study / "out.csv", fps=12.5)
    tab.watch(0, (0, 4))
    ((_, settings),) = runs_for(tab.session)
    assert (settings["people"], settings[key]) == (str(tracks), [str(study / "out.csv")])
    assert settings["scan"] == [str(study / "a.mp4" if name == "a" else tracks)]
    assert settings["pair_features"] == {"fps": 12.5}


def test_time_with_an_unlabelled_pair_is_learned_from_only_for_the_labelled_ones(study):
    followed = Tab(write_ground(study / "yard.csv"), study / "out.csv").session.material.people
    rows = "yard,0,3,hug,1,Ann,Bob\nyard,3,7,none,1,Ann,Bob\nyard,7,10,hug,1,Ann,Bob"
    (labelled,) = read_recordings(scan_of(study, f"{rows}\nyard,0,10,,,,"), need_media=False)
    coded = as_events(labelled, followed.of[study / "yard"], ["none"], "hug")
    assert [(one.start, one.end) for one in coded.events] == [(0, 3), (7, 10)]
    assert coded.watched_spans == ((0, 5),)
    assert [(x.start, x.end, x.label) for x in coded.checks] == [(3, 7, "hug"), (7, 10, "hug")]
    bouts = as_events(labelled, None, [], "hug")
    assert (bouts.watched_spans, bouts.checks) == (((0, 10),), ())


def on_stage(page, x, y):
    """Return where a place of the yard is drawn, which is 6 by 3 metres."""
    stage = page.locator("#overlay").bounding_box()
    metre = min(stage["width"] / 6, stage["height"] / 3)
    return {"x": stage["width"] / 2 + metre * (x - 2), "y": stage["height"] / 2 - metre * (y - 0.5)}


def click(page, x, y):
    page.locator("#overlay").click(position=on_stage(page, x, y))


def roles(page, study):
    expect(page.locator("#saved")).to_have_class("saved")
    return [(r["actor"], r["recipient"]) for r in table(study / "out.csv") if r["label"]]


def test_the_page_plays_tracks_alone_and_two_clicks_say_who(study, visit):
    write_ground(study / "yard.csv")
    scan_of(study, "yard,7,8,hug,0.9,Ann,Bob")
    with served(study, "scan.csv", "--output", "out.csv") as review:
        page = visit(review.address)
        for time in "0:08.", "0:06.":  # it plays on, and loops
            page.wait_for_function(
                "(time) => document.querySelector('#clock').value.startsWith(time)", arg=time
            )
        page.keyboard.press(" ")
        ann, bob = (on_stage(page, *at).values() for at in ((0, 0.1), (1.9, 1)))
        (red, _, blue, _), other = (page.evaluate(COLOUR_AT, list(one)) for one in (ann, bob))
        assert red > blue
        assert other[0] < other[2]
        click(page, 4, 0)
        expect(page.locator("#question")).to_contain_text(f"{MARKUP} does it")
        click(page, 0, 0)
        assert roles(page, study) == [(MARKUP, "Ann")]
        page.keyboard.press("Escape")
        click(page, 2, 1)
        click(page, 0, 0)
        expect(page.locator("#question")).to_contain_text("you add is of Bob → Ann")
        for key in "1", "Shift+ArrowLeft", "1":
            page.keyboard.press(key)
        assert roles(page, study) == [(MARKUP, "Ann"), ("Bob", "Ann")]
