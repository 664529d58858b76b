"""`dyadflow review`: serve the page on which events are checked, until Ctrl-C."""

import logging
import mimetypes
import socket
import webbrowser
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from secrets import token_hex
from threading import Thread

from filelock import FileLock, Timeout
from werkzeug.serving import make_server

from dyadflow.cli.arguments import check_outputs
from dyadflow.errors import DyadflowError
from dyadflow.review.corrections import check_sheet_is_free
from dyadflow.review.guard import LOOPBACK
from dyadflow.review.inputs import load_material
from dyadflow.review.retraining import Retraining
from dyadflow.review.runs import earlier_findings
from dyadflow.review.server import make_app
from dyadflow.review.session import Session
from dyadflow.viz.figures import counted

MOST_FPS = 1000


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="an events table or annotation file, an experiment's folder, or videos or tracks",
    )
    command.add_argument(
        "--output",
        type=Path,
        metavar="FILE.csv",
        required=True,
        help="the table of your decisions. If it is there, the review carries on from it",
    )
    command.add_argument(
        "--experiment",
        type=Path,
        metavar="FOLDER",
        help="whose coding and settings Retrain builds on (default: the one that made the scan)",
    )
    command.add_argument(
        "--media",
        type=Path,
        action="append",
        default=[],
        metavar="FOLDER",
        help="where to look for the videos; may be repeated",
    )
    command.add_argument(
        "--people",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="a tracker's file or folder (default: the experiment's); may be repeated",
    )
    command.add_argument(
        "--fps",
        type=float,
        metavar="N",
        help="the frames a second of the tracks (default: as their file or video states)",
    )
    command.add_argument("--port", type=int, default=0, metavar="N", help="(default: a free one)")
    command.add_argument("--no-browser", action="store_true", help="only print the address")


def review(
    inputs: list[Path],
    output: Path,
    experiment: Path | None,
    media: list[Path],
    people: list[Path],
    fps: float | None,
    port: int,
    no_browser: bool,
) -> None:
    check_outputs([output], ".csv", [*inputs, *people])
    if fps is not None and not 0 < fps <= MOST_FPS:
        raise DyadflowError(f"--fps must be above 0, and at most {MOST_FPS}.")
    output = output.resolve() if output.is_symlink() else output
    material = load_material(inputs, output, media, experiment, people, fps)
    if fps and not material.people.of:
        raise DyadflowError("--fps is the rate of tracks, and there are none. Give --people PATH.")
    check_sheet_is_free(material, output)
    with _held(output), _listening(port) as listener:
        session = Session(material, output, earlier_findings(material, output))
        app = make_app(session, Retraining(session), token := token_hex(16))
        mimetypes.add_type("text/javascript", ".js")  # Windows may have it down as plain text
        logging.getLogger("werkzeug").setLevel(logging.CRITICAL)  # or it prints every request
        server = make_server(LOOPBACK, port, app, threaded=True, fd=listener.fileno())
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?token={token}"
        for note in material.notes:
            print(f"Note: {note}")
        if decided := len(session.ledger.decisions):
            print(f"Carrying on from the {counted(decided, 'decision')} in {output}.")
        print(f"Review at {address}")
        print(f"Each decision is saved to {output} at once. Ctrl-C ends the review.", flush=True)
        Thread(target=import_module, args=["dyadflow.io.video.previews"], daemon=True).start()
        if not no_browser:
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()


@contextmanager
def _held(output: Path) -> Iterator[None]:
    """The system lifts this lock when the process ends, however it does."""
    lock = FileLock(
        output.with_name(f".{output.name}.lock"), blocking=False, fallback_to_soft=False
    )
    try:
        lock.acquire()
    except Timeout:
        raise DyadflowError(
            f"Another review is writing {output}. Use its page, or name another output."
        ) from None
    except OSError as error:  # as on some clusters; a change by another is still noticed and kept
        print(f"Note: {output} cannot be locked: {error.strerror}. Start no other review of it.")
    try:
        yield
    finally:
        lock.release()


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError):
        raise DyadflowError(f"The port {port} is taken or not allowed. Give another.") from None
