"""Take docs/review.png. Run it in the folder in which the tutorial was followed, with Chromium."""

import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parents[1] / "docs" / "review.png"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

with TemporaryDirectory() as scratch, sync_playwright() as playwright:
    command = ["dyadflow", "review", "results/study/scanned.csv", "--no-browser"]
    command += ["--output", f"{scratch}/reviewed.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(m[0] for line in server.stdout if (m := re.search(r"http\S+", line)))
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=QUIET
            )
            page = browser.new_page(viewport={"width": 1360, "height": 820})
            page.goto(address)
            page.wait_for_selector("#queue li")
            for key in "aaaa":
                page.keyboard.press(key)
            page.wait_for_selector("#saved.saved")
            page.wait_for_timeout(2000)
            page.keyboard.press("Shift+I")
            for _ in range(30):
                page.keyboard.press("ArrowRight")
            page.wait_for_timeout(1000)
            page.screenshot(path=PICTURE)
        finally:
            server.terminate()
