"""Serve the app to this machine alone."""

import os
import socket
import threading
import webbrowser
from collections.abc import Callable

from waitress import create_server

from qbank.grader.errors import InputError
from qbank.practice.app import create_app
from qbank.practice.background import working_ahead
from qbank.practice.tutor import Tutor

HOST = "127.0.0.1"
USUAL_PORT = 8642  # fixed, so that a bookmark or an open tab works after a restart


def serve(tutor: Tutor, port: int | None, browser: bool, announce: Callable[[str], None]) -> None:
    """Run until interrupted. With no `port`, any free one stands in for a busy usual one."""
    listener = _listen(port)
    server = create_server(create_app(tutor), sockets=[listener], threads=6)
    address = f"http://{HOST}:{listener.getsockname()[1]}/"
    announce(address)
    with working_ahead(tutor):
        if browser:
            # A text-mode browser does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run()


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = os.strerror(error.errno or 0)
        raise InputError(f"port {port} cannot be used ({cause}): choose another --port") from error
