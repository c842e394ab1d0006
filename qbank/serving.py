"""Serve pages to this machine alone, and to no other site that is open in its browser."""

import logging
import os
import socket
import threading
import webbrowser

import click
from flask import Flask, Response, abort, request
from waitress import create_server

from qbank.grader.errors import InputError

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'unsafe-inline'; "
    "img-src 'self' data:; form-action 'none'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def local_site(most_bytes: int = 2_000_000) -> Flask:
    """With the safeguards, and no routes yet."""
    web = Flask(__name__, static_folder=None)
    # A page elsewhere can point its own name at this machine, so the name is checked too.
    web.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=most_bytes)

    @web.before_request
    def refuse_other_sites() -> None:
        own = request.host_url.rstrip("/")
        foreign = request.headers.get("Origin", own) != own
        if request.method == "POST":
            foreign |= request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
        if foreign:
            abort(403, "Requests from other sites are refused.")

    @web.after_request
    def confine(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return web


def serve(web: Flask, port: int | None, usual_port: int, browser: bool) -> None:
    """Run until interrupted. With no `port`, any free one stands in for a busy usual one.

    The usual one is fixed, so that a bookmark or an open tab works after a restart.
    """
    listener = _listen(port, usual_port)
    server = create_server(web, sockets=[listener], threads=6)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # pictures do queue up
    address = f"http://{HOST}:{listener.getsockname()[1]}/"
    click.echo(f"Open {address} (Ctrl+C stops it)")
    if browser:
        # A text-mode browser does not return until it is closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.run()


def _listen(port: int | None, usual_port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, usual_port if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0, usual_port)
        cause = os.strerror(error.errno or 0)
        raise InputError(f"port {port} cannot be used ({cause}): choose another --port") from error
