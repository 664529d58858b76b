"""Keeps the footage to the person who has the printed address."""

from secrets import compare_digest

from flask import Flask, Response, abort, request

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' blob:; media-src 'self' blob:; connect-src 'self'; base-uri 'self'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # or the browser would keep frames on its disk
}
NO_TOKEN = "Open the address that dyadflow review printed, with its token."


def guard(app: Flask, token: str) -> None:
    """The page is asked for with `?token=`, and all that it loads lies under `/<token>/`.

    A cookie would also be sent to any other server on this machine, whatever its port.
    """
    # Any port will do, since an SSH tunnel may have another at its near end.
    app.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]

    @app.before_request
    def refuse_strangers() -> None:
        own = f"http://{request.host}"
        if request.headers.get("Origin", own) != own:
            abort(403, "Requests from other pages are refused.")
        given = request.path.split("/")[1] or request.args.get("token", "")
        if not compare_digest(given.encode(errors="replace"), token.encode()):
            abort(403, NO_TOKEN)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response
