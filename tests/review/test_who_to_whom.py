"""A decision is about one pair, and can change who does it to whom."""

import pytest
from playwright.sync_api import expect

from dyadflow.core.events import Event
from dyadflow.core.recordings import Recording
from dyadflow.io.annotations.recordings import read_recordings
from dyadflow.review.findings import Findings
from reviews import Tab, served
from runs import table

ARGUMENTS = "found.csv", "--output", "reviewed.csv"
MARKUP = "<img src=x onerror=alert(1)>"
# The two hugs are at one time and in one place.
SCAN = """\
path,start,end,label,score,x,y,width,height,actor,recipient
a.mp4,1,3,hug,0.9,10,10,60,60,3,5
a.mp4,1.1,3,hug,0.8,10,10,60,60,1,2
a.mp4,5,6,kick,0.7,10,10,60,60,0,Ann
"""


@pytest.fixture
def crowd(study):
    (study / "found.csv").write_text(SCAN)
    return study


def reopened(folder):
    return Tab(folder / "found.csv", folder / "reviewed.csv")


def said(folder):
    """Return each event with its people, and `not X` for a check with no such event."""
    rows = table(folder / "reviewed.csv")
    events, checks = (
        [(row[kind], row.get("actor", ""), row.get("recipient", "")) for row in rows if row[kind]]
        for kind in ("label", "watched_for")
    )
    return sorted(events + [(f"not {one[0]}", *one[1:]) for one in checks if one not in events])


def saved(page, folder):
    expect(page.locator("#saved")).to_have_class("saved")
    return said(folder)


def name_people(page, actor, recipient):
    expect(page.get_by_label("Actor")).to_be_focused()
    page.get_by_label("Actor").fill(actor)
    page.get_by_label("Recipient").fill(recipient)
    page.keyboard.press("Enter")


def test_rejecting_one_pairs_hug_says_nothing_of_anothers(crowd):
    tab = reopened(crowd)
    tab.decide(tab.items[0], "rejected")
    assert said(crowd) == [("not hug", "3", "5")]
    (read,) = read_recordings([crowd / "found.csv", crowd / "reviewed.csv"])
    assert [event.actor for event in read.events] == ["1", "0"]

    again = tuple(Event(1.2, 3, "hug", 0.6, None, *who) for who in ("53", "12", "34"))
    tab.session.refresh(Findings.of_scan([Recording(crowd / "a.mp4", events=again)]))
    undecided = (one["proposal"] for one in tab.items if not one["verdict"])
    assert {one["actor"] + one["recipient"] for one in undecided} == {"12", "34"}


def test_other_people_are_kept_as_they_are_spelled_and_another_pair_has_no_box(crowd):
    tab = reopened(crowd)
    first, _, kick = tab.items
    tab.decide(kick, kick["proposal"] | {"actor": " ANN", "recipient": "0.0"})
    tab.decide(first, first["proposal"] | {"recipient": "=7"})
    verdicts = [one["verdict"] for one in reopened(crowd).items if one["verdict"]]
    assert [(one["actor"], one["recipient"]) for one in verdicts] == [("3", "=7"), ("Ann", "0")]
    rows = [row for row in table(crowd / "reviewed.csv") if row["label"]]
    assert [(row["recipient"], row["width"]) for row in rows] == [("0", "60"), ("'=7", "")]
    tab.decide(first, "rejected", status=409)


@pytest.mark.parametrize("name", ["a\nb", "#N/A", "x" * 101, " "])
def test_a_name_that_a_table_cannot_hold_is_refused(crowd, name):
    tab = reopened(crowd)
    told = tab.decide(tab.items[0], tab.items[0]["proposal"] | {"actor": name}, status=422)
    assert "person's name" in told["error"]


def test_the_page_shows_swaps_and_edits_the_people(crowd, visit):
    with served(crowd, *ARGUMENTS) as review:
        page = visit(review.address)
        question, rows = page.locator("#question"), page.locator("#queue li")
        expect(rows).to_contain_text(["hug 3 → 5", "hug 1 → 2", "kick 0 → Ann"])
        page.keyboard.press("r")
        expect(question).to_contain_text("hug 1 → 2")
        page.keyboard.press("a")
        page.keyboard.press("x")
        expect(question).to_contain_text("now kick Ann → 0")
        hugs = [("hug", "1", "2"), ("not hug", "3", "5")]
        swapped = [("kick", "Ann", "0"), ("not kick", "0", "Ann")]
        assert saved(page, crowd) == sorted(hugs + swapped)
        page.keyboard.press("x")
        assert saved(page, crowd) == sorted([*hugs, ("kick", "0", "Ann")])

        page.keyboard.press("p")
        name_people(page, "Ann", "ann")
        expect(page.locator("#recipient:invalid")).to_be_visible()
        page.get_by_label("Recipient").fill(MARKUP)
        page.keyboard.press("Enter")
        expect(rows.last).to_contain_text(f"kick Ann → {MARKUP}")
        page.keyboard.press("1")
        assert ("hug", "Ann", MARKUP) in saved(page, crowd)
        assert page.locator("img").count() == 0


def test_each_pair_has_its_row_on_the_timeline_and_an_added_event_has_people(crowd, visit):
    def place(seconds, share):
        script = """async ([seconds, share]) => {
          const { scale } = await import("./page/scale.js");
          const { x, y } = document.querySelector("#timeline canvas").getBoundingClientRect();
          return [x + scale.x(seconds), y + scale.y("hug") + share * scale.lane];
        }"""
        return page.evaluate(script, [seconds, share])

    with served(crowd, *ARGUMENTS) as review:
        page = visit(review.address)
        for share, people in (0.75, "1 → 2"), (0.25, "3 → 5"):
            page.mouse.click(*place(2, share))
            expect(page.locator("#question")).to_contain_text(people)
        page.mouse.move(*place(0.7, 0.5))
        page.mouse.down()
        page.mouse.move(*place(3, 0.5), steps=2)
        page.mouse.up()
        name_people(page, "7", "ann")
        expect(page.locator("#count")).to_have_text("0 of 3 decided, 1 added")
        assert saved(page, crowd) == [("hug", "7", "Ann")]


def test_giving_an_event_the_people_of_another_does_not_double_that_one(crowd, visit):
    with served(crowd, *ARGUMENTS) as review:
        page = visit(review.address)
        page.keyboard.press("p")
        name_people(page, "1", "2")
        expect(page.locator("#count")).to_have_text("2 of 3 decided")
        assert saved(page, crowd) == [("hug", "1", "2"), ("not hug", "3", "5")]
