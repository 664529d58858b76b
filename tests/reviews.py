"""A small scan to review, and the ways to reach a review: by its requests, or as a command."""

import os
import re
import signal
from contextlib import contextmanager, suppress

import numpy as np

from dyadflow.review.inputs import load_material
from dyadflow.review.retraining import Retraining
from dyadflow.review.runs import earlier_findings
from dyadflow.review.server import make_app
from dyadflow.review.session import Session
from footage import save
from runs import DYADFLOW, start, table

TOKEN = "secret"
SCAN = """\
path,start,end,label,score,x,y,width,height
a.mp4,1,2,hug,0.9,10,10,60,60
a.mp4,4,5,kick,0.6,10,10,60,60
a.mp4,7,8,hug,0.7,10,10,60,60
b.avi,3,4,kick,0.8,10,10,60,60
"""


def write_scan(folder):
    def clock(seconds, width, height):
        return np.full((height, width), round(20 + 20 * seconds), np.uint8)

    for name, codec in ("a.mp4", "libx264"), ("b.avi", "mpeg4"):
        save(folder / name, codec, fps=10, times=np.arange(0, 10, 0.1), draw=clock)
    (folder / "found.csv").write_text(SCAN)


def said(output):
    """Return what the rows say: an event, `not X` for a check alone, or a watched stretch."""
    rows = [
        (r["path"], float(r["start"]), float(r["end"]), r["label"], r["watched_for"])
        for r in table(output)
    ]
    events = [row[:4] for row in rows if row[3]]
    others = [
        (*row[:3], f"not {row[4]}" if row[4] else "watched")
        for row in rows
        if not row[3] and (*row[:3], row[4]) not in events
    ]
    return sorted(events + others)


class Tab:
    """Makes the page's requests, with no server and no browser."""

    def __init__(self, source, output, **options):
        material = load_material([source], output, **options)
        self.session = Session(material, output, earlier_findings(material, output))
        self.client = make_app(self.session, Retraining(self.session), TOKEN).test_client()

    def get(self, address, **options):
        with self.client.get(f"/{TOKEN}/{address}", buffered=True, **options) as response:
            return response

    def post(self, address, **content):
        return self.client.post(f"/{TOKEN}/{address}", json=content)

    @property
    def state(self):
        return self.get("state").json

    @property
    def items(self):
        return sorted(
            self.state["items"].values(),
            key=lambda one: (one["video"], one["proposal"]["start"], one["proposal"]["label"]),
        )

    def decide(self, item, after, status=200):
        ruling = {
            "id": item["id"],
            "video": item["video"],
            "before": item["verdict"],
            "after": after,
        }
        response = self.post("changes", rulings=[ruling])
        assert response.status_code == status, response.json
        return response.json

    def add(self, video, start, end, label, status=200):
        item = {"id": f"added-{video}-{start}", "video": video, "verdict": None}
        return self.decide(item, {"start": start, "end": end, "label": label}, status)

    def watch(self, video, *spans, status=200):
        before = self.state["watched"].get(str(video), [])
        response = self.post(
            "changes", watchings=[{"video": video, "before": before, "after": spans}]
        )
        assert response.status_code == status, response.json


@contextmanager
def served(folder, *arguments):
    """Yield the running command, with the `address` that it printed."""
    with start(folder, *DYADFLOW, "review", *arguments, "--no-browser") as process:
        try:
            lines = []
            while not (found := re.search(r"http\S+", "".join(lines))):
                lines.append(process.stdout.readline())
                assert lines[-1], lines
            process.address, process.said = found[0], "".join(lines)
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
