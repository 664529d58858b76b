"""How soon the review page opens, plays the next event, and has retrained.

    python -m benchmarks.review_speed [--retrain results/NAME/scanned.csv]

The review has 5,000 events, and as many near misses, in 100 recordings of an hour. They are the
demo's, at 640x360 with a keyframe every 8 s: as MP4, which a browser plays itself, and as MTS,
which needs previews. It needs Chromium.
"""

import argparse
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.long_recordings import PERIOD, write_looped
from dyadflow.core.curves import RATE, Curves
from dyadflow.core.events import Event
from dyadflow.core.excerpts import Box
from dyadflow.core.recordings import Recording
from dyadflow.datasets.demo.drawing import FPS
from dyadflow.datasets.demo.recording import recording
from dyadflow.io.annotations.recordings import write_recordings
from dyadflow.io.artifacts.curves import curves_beside, write_curves
from dyadflow.io.video.frames import write_video

HOUR, HOURS, EVENTS_AN_HOUR = 3600, 100, 50
LABELS = ("handshake", "hug", "kick", "push")
DECISIONS, LOOK = 25, 1000  # milliseconds for each
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# Milliseconds from a key to a frame of the next event that is on show and moving, and to "saved".
DECIDE = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const { player } = await import("./page/player.js");
  const began = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "a", bubbles: true }));
  const until = async (holds) => {
    while (!holds()) await frame();
    return performance.now() - began;
  };
  const video = document.querySelector("video.shown");
  return Promise.all([
    until(() => video.readyState > 2 && !video.seeking && video.currentTime > player.loop[0]),
    until(() => document.querySelector("#saved.saved")),
  ]);
}"""
IS_PLAYING = "() => document.querySelector('video.shown')?.played.length > 0"


def write_scan(table: Path, hour: Path) -> None:
    rng, found = np.random.default_rng(0), []
    for number in range(HOURS):
        (video := hour.with_stem(f"day{number}")).hardlink_to(hour)
        starts = np.sort(rng.uniform(0, HOUR - 10, EVENTS_AN_HOUR)).tolist()
        events = tuple(
            Event(start, start + 3, label, rng.uniform(0.5, 1), Box(30, 150, 280, 180))
            for start, label in zip(starts, cycle(LABELS))
        )
        scores = rng.integers(0, 20, (len(LABELS), HOUR * RATE), np.uint8)
        for count, step in enumerate(rng.integers(HOUR * RATE, size=EVENTS_AN_HOUR)):
            scores[count % len(LABELS), step : step + 2 * RATE] = 80  # a near miss
        levels = dict(zip(LABELS, map(bytes, scores), strict=True))
        found.append(Recording(video, events=events, curves=(Curves(0, levels),)))
    write_recordings(table, found)
    write_curves(curves_beside(table), found)


@contextmanager
def reviewed(page: Page, table: Path, output: Path) -> Iterator[None]:
    program, began = Path(sys.executable).with_name("dyadflow"), time.perf_counter()
    command = [program, "review", table, "--output", output, "--no-browser"]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(
                m[0] for line in server.stdout or () if (m := re.search(r"http\S+", line))
            )
            printed = time.perf_counter()
            page.goto(address)
            page.wait_for_function(IS_PLAYING)
            opened = time.perf_counter() - printed
            print(f"  address after {printed - began:.2f} s, first event {opened:.2f} s later")
            yield
        finally:
            server.terminate()


def decide(page: Page) -> None:
    times = []
    for _ in range(DECISIONS):
        page.wait_for_timeout(LOOK)
        times.append(page.evaluate(DECIDE))
    for name, own in zip(("next event plays", "saved"), np.transpose(times) / 1000, strict=True):
        print(f"  {name} after {np.median(own):.2f} s, and at worst {own.max():.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--retrain", type=Path, help="time Retrain on this scan instead")
    scan = parser.parse_args().retrain
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page, folder = browser.new_page(), Path(scratch)
        if scan:
            with reviewed(page, scan, folder / "benchmark.csv"):
                # The cache would know the same decisions from an earlier time.
                for key in np.random.default_rng().choice(["a", "r"], DECISIONS, p=[0.7, 0.3]):
                    page.keyboard.press(key)
                page.click("#retrain")
                page.wait_for_selector(
                    "#training :text-matches('Retrain(ed|ing failed)')", timeout=0
                )
                print(" ", page.inner_text("#training b"))
            return
        frames = list(islice(recording(Path())[0], 10 * FPS))
        write_video(period := folder / "period.mp4", islice(cycle(frames), PERIOD * FPS), FPS)
        for suffix in ".mp4", ".mts":
            print(suffix)
            write_looped(period, hour := folder / f"hour{suffix}", HOUR // PERIOD)
            write_scan(table := folder / f"found{suffix}.csv", hour)
            with reviewed(page, table, folder / f"reviewed{suffix}.csv"):
                decide(page)


if __name__ == "__main__":
    main()
