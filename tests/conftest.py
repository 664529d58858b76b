import os
import shutil
import socket
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import pytest

from bodies import Placed
from runs import snakemake
from scenes import write_patch

MOTIONS = {"across": (2, 0), "down": (0, 2)}
SMALL = "videos: clips\ndictionary: {atoms: 16}\ntrajectories: {max_tracks: 100}\n"


@pytest.fixture(scope="session")
def data():
    """The folder that holds the real data sets."""
    if "DYADFLOW_DATA" not in os.environ:
        pytest.skip("set DYADFLOW_DATA to a folder that holds the real data sets")
    return Path(os.environ["DYADFLOW_DATA"]).resolve()


@pytest.fixture
def place(tmp_path_factory):
    """Places the people of a tracker's file or folder."""
    return partial(Placed, scratch=tmp_path_factory.mktemp("placed"))


@pytest.fixture
def server(tmp_path_factory, monkeypatch):
    """A folder, and the loopback address that serves it."""

    class QuietHandler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder = tmp_path_factory.mktemp("served")
    with HTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as http:
        thread = Thread(target=http.serve_forever, args=[0.01])
        thread.start()
        yield folder, f"http://127.0.0.1:{http.server_port}"
        http.shutdown()
        thread.join()


@pytest.fixture
def dead_address():
    """A loopback address that refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A folder with six small clips in three groups, after one run."""
    folder = tmp_path_factory.mktemp("finished")
    rows = ["path,label,group,split"]
    for group, split in enumerate(["train", "train", "test"]):
        for label, (u, v) in MOTIONS.items():
            name = f"{label}/{{{group}}} $x 'é'.mp4"
            write_patch(folder / "clips" / name, u, v, seed=10 * group + u)
            rows.append(f"{name},{label},g{group},{split}")
    (folder / "clips/clips.csv").write_text("\n".join(rows) + "\n")
    (folder / "small.yaml").write_text(SMALL)
    snakemake(folder, flags=["--configfile", "small.yaml"])
    return folder


@pytest.fixture
def project(finished, tmp_path):
    """A copy of that folder with new file times and without Snakemake's own records."""
    ignore = shutil.ignore_patterns(".snakemake")
    return shutil.copytree(finished, tmp_path / "copy", ignore=ignore, copy_function=shutil.copy)


@pytest.fixture
def run(project):
    def run(*config, flags=(), **options):
        return snakemake(project, *config, flags=[*flags, "--configfile", "small.yaml"], **options)

    return run


@pytest.fixture(autouse=True)
def usual_priority():
    """Under root, the AV1 encoder makes its caller a real-time thread, and so all that it starts.

    Such threads never give way to each other, and a browser's then wait for ever.
    """
    yield
    if hasattr(os, "sched_getscheduler") and os.sched_getscheduler(0) == os.SCHED_FIFO:
        os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
