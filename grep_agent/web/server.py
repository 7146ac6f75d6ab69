"""Serve the page on loopback."""

import secrets
import socket
from typing import Self

import uvicorn

from grep_agent.errors import AgentError
from grep_agent.web.desk import Desk
from grep_agent.web.routes import make_app


class PageServer:
    """It listens as soon as it is made, so its address can be opened before `run`."""

    def __init__(self, desk: Desk, port: int = 0) -> None:
        try:
            self._socket = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            cause = str(error.strerror).partition(" (")[0]
            raise AgentError(
                f"Port {port} cannot be used ({cause}); give another --port, or leave it out."
            ) from None
        token = secrets.token_urlsafe(24)
        self.address = f"http://127.0.0.1:{self._socket.getsockname()[1]}/{token}/"
        config = uvicorn.Config(
            make_app(desk, token),
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        self._server.run([self._socket])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.should_exit = True
        if not self._server.started:
            self._socket.close()
