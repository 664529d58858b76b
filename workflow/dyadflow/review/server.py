"""The addresses that the page uses. A video is known by its number, and never by a path."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, abort, render_template, request, send_file
from pydantic import ValidationError

from dyadflow.core.curves import RATE
from dyadflow.errors import DyadflowError
from dyadflow.review.changes import Change, ConflictError
from dyadflow.review.footage import Viewer
from dyadflow.review.guard import guard
from dyadflow.review.retraining import Retraining
from dyadflow.review.session import Session
from dyadflow.review.states import state_of

PAGE = Path(__file__).with_name("page")
LARGEST_REQUEST = 20_000_000  # bytes


def make_app(session: Session, retraining: Retraining, token: str) -> Flask:
    app = Flask(
        __name__, static_folder=PAGE, static_url_path=f"/{token}/page", template_folder=PAGE
    )
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    guard(app, token)
    app.register_blueprint(_decisions(session, retraining), url_prefix=f"/{token}")
    app.register_blueprint(_footage(session), url_prefix=f"/{token}")

    @app.get("/")
    def page() -> str:
        return render_template("index.html", token=token)

    @app.errorhandler(DyadflowError)
    def tell(fault: DyadflowError) -> tuple[dict[str, str], int]:
        return {"error": str(fault)}, 409 if isinstance(fault, ConflictError) else 422

    @app.errorhandler(ValidationError)
    def tell_form(fault: ValidationError) -> tuple[dict[str, str], int]:
        return {"error": f"The change is not valid: {fault.errors()[0]['msg']}."}, 400

    return app


def _decisions(session: Session, retraining: Retraining) -> Blueprint:
    routes = Blueprint("decisions", __name__)

    @routes.get("/state")
    def state() -> dict[str, Any]:
        edition, revision = (request.args.get(name, 0, int) for name in ("edition", "revision"))
        return state_of(session, retraining.status, edition, revision)

    @routes.post("/changes")
    def change() -> dict[str, Any]:
        session.apply(Change.model_validate_json(request.get_data()))
        return state()

    @routes.post("/retrain")
    def retrain() -> dict[str, Any]:
        retraining.start()
        return state()

    @routes.post("/stop")
    def stop() -> dict[str, Any]:
        retraining.stop()
        return state()

    return routes


def _footage(session: Session) -> Blueprint:
    routes, viewer = Blueprint("footage", __name__), Viewer(session)

    @routes.get("/videos/<int:number>")
    def about(number: int) -> dict[str, Any]:
        from dyadflow.io.video.previews import PIECE  # slow to import

        shown, figures = viewer.shown(video := session.video(number)), viewer.figures(video)
        tracked = {"has_video": viewer.has_video(video), "people": figures and figures.about()}
        return shown._asdict() | {"piece": PIECE, "preview_fps": shown.preview_fps} | tracked

    @routes.get("/videos/<int:number>/file")
    def file(number: int) -> Response:
        if not viewer.shown(video := session.video(number)).is_playable:
            abort(404)
        kind = "video/webm" if video.suffix.lower() == ".webm" else "video/mp4"
        return send_file(video, kind, download_name="video")

    @routes.get("/videos/<int:number>/pieces/<int(max=99999999):index>")
    def piece(number: int, index: int) -> Response:
        if not viewer.has_video(video := session.video(number)):
            abort(404)
        return Response(viewer.piece(video, index), mimetype="video/mp4")

    @routes.get("/videos/<int:number>/people/<int(max=99999999):index>")
    def people(number: int, index: int) -> list[dict[str, Any]]:
        return (viewer.figures(session.video(number)) or abort(404)).stretch(index)

    @routes.get("/videos/<int:number>/curves")
    def curves(number: int) -> list[dict[str, Any]]:
        return [
            {"start": start, "rate": RATE, "label": label, "levels": b64encode(levels).decode()}
            for start, scores, _ in session.findings.curves.get(session.video(number), ())
            for label, levels in scores.items()
        ]

    @routes.get("/items/<name>/still")
    def still(name: str) -> Response:
        item = session.items.get(name) or abort(404)
        return Response(viewer.still(item.video, item.proposal), mimetype="image/jpeg")

    @routes.get("/items/<name>/tracks")
    def tracks(name: str) -> dict[str, Any]:
        return viewer.tracks(name)

    return routes
