"""One HTTP exchange that ends at its deadline or when cancelled, however the server behaves."""

import contextlib
import math
import socket
import threading
import time
from collections.abc import Iterator
from contextvars import ContextVar
from functools import partial
from typing import Any, NamedTuple

import httpx

from grep_agent.errors import CancelledError, DeadlineError
from grep_agent.model.protocol import Json

_POLL_S = 0.05


class _Bounds(NamedTuple):
    deadline: float = math.inf
    cancels: tuple[threading.Event, ...] = ()


_bounds = ContextVar("bounds", default=_Bounds())  # noqa: B039 - a tuple


@contextlib.contextmanager
def within(deadline: float | None, cancel: threading.Event | None = None) -> Iterator[None]:
    """Bound all that this thread asks of a server, its listing and retries included."""
    outer = _bounds.get()
    cancels = (*outer.cancels, cancel) if cancel else outer.cancels
    token = _bounds.set(_Bounds(min(deadline or math.inf, outer.deadline), cancels))
    try:
        yield
    finally:
        _bounds.reset(token)


def left_s() -> float:
    """The time that remains. Raises CancelledError or DeadlineError if it is time to stop."""
    bounds = _bounds.get()
    if any(cancel.is_set() for cancel in bounds.cancels):
        raise CancelledError("The question was cancelled.")
    if (left := bounds.deadline - time.monotonic()) <= 0:
        raise DeadlineError("The time ran out; raise --max-seconds.")
    return left


def pause(seconds: float, until: threading.Event | None = None) -> bool:
    """Wait within the bounds, and tell whether `until` was set meanwhile."""
    until = until or threading.Event()
    end = time.monotonic() + seconds
    while (wait_s := end - time.monotonic()) > 0:
        if until.wait(min(wait_s, left_s(), _POLL_S)):
            return True
    return False


def exchange(http: httpx.Client, url: str, body: Json | None, timeout_s: float) -> httpx.Response:
    """A POST if there is a body. `timeout_s` is for the whole reply, not for each read."""
    left_s()
    attempt = _Attempt(http, http.build_request("GET" if body is None else "POST", url, json=body))
    attempt.start()
    try:
        if not pause(timeout_s, attempt.done):
            raise httpx.ReadTimeout(f"no reply in {timeout_s:.0f} s")
    finally:
        attempt.hang_up()
    if isinstance(attempt.outcome, Exception):
        raise attempt.outcome
    return attempt.outcome


class _Attempt(threading.Thread):
    """A request on a connection of its own, since hanging up is how a server is told to stop."""

    outcome: httpx.Response | Exception

    def __init__(self, http: httpx.Client, request: httpx.Request) -> None:
        super().__init__(daemon=True)
        request.headers["Connection"] = "close"
        request.extensions["trace"] = self._trace
        self.done = threading.Event()
        self._send = partial(http.send, request)
        self._sockets: list[socket.socket] = []
        self._is_over = False

    def run(self) -> None:
        try:
            self.outcome = self._send()
        except Exception as error:  # raised again in the caller's thread
            self.outcome = error
        self.done.set()

    def hang_up(self) -> None:
        self._is_over = True
        with contextlib.suppress(IndexError, OSError), self._sockets.pop() as connection:
            connection.shutdown(socket.SHUT_RDWR)

    def _trace(self, event: str, info: dict[str, Any]) -> None:
        if ".connect_" in event and event.endswith(".complete"):
            self._sockets.append(info["return_value"].get_extra_info("socket").dup())
            if self._is_over:
                self.hang_up()
