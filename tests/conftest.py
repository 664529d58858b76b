import os
import socket
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder that holds the real data sets."""
    if "DYADFLOW_DATA" not in os.environ:
        pytest.skip("set DYADFLOW_DATA to a folder that holds the real data sets")
    return Path(os.environ["DYADFLOW_DATA"]).resolve()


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
