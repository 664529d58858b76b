"""The main jobs, in a real browser."""

import pytest
from playwright.sync_api import expect

from reviews import SCAN, said, served

ARGUMENTS = "found.csv", "--output", "reviewed.csv"
MARKUP = "<img src=x onerror=alert(1)>"
BRIGHTNESS = """() => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.drawImage(document.querySelector("video.shown"), 0, 0, 1, 1);
  return pen.getImageData(0, 0, 1, 1).data[1];
}"""


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page, study):
    expect(page.locator("#saved")).to_have_class("saved")
    return said(study / "reviewed.csv")


def place(page, seconds, label=None):
    """Return where that time lies in a label's lane, or else in that of the watched time."""
    return page.evaluate(
        """async ([seconds, label]) => {
          const { scale, RULER } = await import("./page/scale.js");
          const { x, y } = document.querySelector("#timeline canvas").getBoundingClientRect();
          return [x + scale.x(seconds), y + (label ? scale.y(label) : RULER) + 9];
        }""",
        [seconds, label],
    )


def drag(page, start, end, label=None):
    page.mouse.move(*place(page, start, label))
    page.mouse.down()
    page.mouse.move(*place(page, end, label), steps=2)
    page.mouse.up()


def name_label(page, label):
    page.get_by_role("combobox", name="Label", exact=True).last.fill(label)
    press(page, "Enter")
    expect(page.locator("#labels")).to_contain_text(label)


def test_one_key_decides_and_moves_on_and_a_killed_server_loses_nothing(study, visit):
    with served(study, *ARGUMENTS) as review:
        page = visit(review.address)
        expect(page.locator("#question")).to_contain_text("hug 0.90")
        press(page, "a", "r", "2")
        decided = [
            ("a.mp4", 1, 2, "hug"),
            ("a.mp4", 7, 8, "kick"),
            ("a.mp4", 7, 8, "not hug"),
            ("b.avi", 3, 4, "not kick"),
        ]
        assert saved(page, study) == decided
        expect(page.locator("#precision")).to_have_text("Precision 33% of 3")
        page.reload()
        expect(page.locator("#question")).to_contain_text("kick 0.60")
        press(page, "z")
        assert saved(page, study) == [decided[0], decided[3]]
        expect(page.locator("#question")).to_contain_text("hug 0.70")
        review.kill()
        review.wait()
        press(page, "a")
        expect(page.locator("#saved")).to_have_text("Not connected")
        expect(page.locator("#count")).to_have_text("2 of 4 decided")
    with served(study, *ARGUMENTS) as review:
        assert "Carrying on from the 2 decisions" in review.said
        first, second = visit(review.address), visit(review.address)
        press(first, "r")
        expect(second.locator("#count")).to_have_text("3 of 4 decided")


@pytest.mark.parametrize(("video", "start"), [("a.mp4", 1), ("b.avi", 3)])
def test_an_event_loops_and_its_ends_are_keyed_by_frame(study, visit, video, start):
    with served(study, *ARGUMENTS) as review:
        page = visit(review.address)
        page.locator("#filter-video").select_option(label=video)
        for second in start + 1, start:
            page.wait_for_function(
                f"() => Math.floor(document.querySelector('video.shown').currentTime) === {second}"
            )
        press(page, "Shift+I", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
        expect(page.locator("#clock")).to_contain_text(f"0:0{start}.20")
        page.wait_for_function(f"() => Math.abs(({BRIGHTNESS})() - {20 + 20 * (start + 0.2)}) < 4")
        press(page, "i", "Shift+O", "ArrowLeft", "o")
        assert [row[:3] for row in saved(page, study)][1:] == [(video, start + 0.2, start + 0.9)]


def test_the_mouse_retimes_adds_and_marks_time_as_watched(study, visit):
    with served(study, *ARGUMENTS) as review:
        page = visit(review.address)
        drag(page, 2, 3, "hug")
        drag(page, 8.5, 9.5, "kick")
        drag(page, 0, 6)
        expect(page.locator("dialog")).to_contain_text("1 event here is undecided")
        page.get_by_role("button", name="Reject the model's").click()
        expect(page.locator("#count")).to_have_text("2 of 4 decided, 1 added")
        assert saved(page, study) == [
            ("a.mp4", 0, 6, "watched"),
            ("a.mp4", 1, 2, "not hug"),
            ("a.mp4", 1, 3, "hug"),
            ("a.mp4", 4, 5, "not kick"),
            ("a.mp4", 8.5, 9.5, "kick"),
        ]
        press(page, "+", "+", "+", "+")
        assert place(page, 1.1)[0] - place(page, 1)[0] > 40  # pixels for one frame


def test_a_video_is_coded_from_nothing_and_labels_stay_text(study, visit):
    with served(study, "b.avi", "--output", "reviewed.csv") as review:
        page = visit(review.address)
        press(page, "l")
        name_label(page, MARKUP)
        press(page, "ArrowRight", "1", "Shift+ArrowRight", "1", "n", "Shift+ArrowRight", "n")
        name_label(page, "wave")
        press(page, "Shift+W")
        expect(page.locator("#queue li").first).to_contain_text(MARKUP)
        assert saved(page, study) == [
            ("b.avi", 0, 10, "watched"),
            ("b.avi", 0.1, 2.1, MARKUP),
            ("b.avi", 2.1, 4.1, "wave"),
        ]
        assert page.locator("img").count() == 0


def test_the_queue_is_ordered_and_filtered_and_no_event_is_doubled(study, visit):
    (study / "found.csv").write_text(SCAN + "a.mp4,1.1,2,kick,0.55,10,10,60,60\n")
    with served(study, *ARGUMENTS) as review:
        page = visit(review.address)
        scores = page.locator("#queue .mark p")
        expect(scores).to_have_text(["0.90", "0.80", "0.70", "0.60", "0.55"])
        page.locator("#order").select_option("time")
        page.locator("#filter-label").select_option("kick")
        expect(scores).to_have_text(["0.55", "0.60", "0.80"])
        press(page, "1")
        assert saved(page, study) == [("a.mp4", 1, 2, "hug"), ("a.mp4", 1.1, 2, "not kick")]
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_order_that_teaches_most_asks_what_else_is_in_each_stretch(study, visit):
    (study / "found.csv").write_text(SCAN + "a.mp4,1.1,2,kick,0.55,10,10,60,60\n")
    with served(study, *ARGUMENTS) as review:
        page = visit(review.address)
        page.locator("#order").select_option("lesson")
        expect(page.locator("#queue .mark p")).to_have_text(
            ["0.90", "0.55", "0.80", "0.70", "0.60"]
        )
        press(page, "a", "r")
        expect(page.locator("#question")).to_contain_text("Does anything else happen")
        press(page, "w")
        expect(page.locator("#question")).to_contain_text("kick 0.80")
        assert saved(page, study)[0] == ("a.mp4", 0.5, 2.5, "watched")
