"""The embedded model: one engine for all of a user's programs, started whenever it is missing."""

import contextlib
import secrets
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from grep_agent.errors import ModelError, PromptTooLongError
from grep_agent.model.client import Client
from grep_agent.model.local import control, native
from grep_agent.model.local.choice import choose_build
from grep_agent.model.local.engine import WINDOW_TOKENS, Build, EngineClient, becomes_ready
from grep_agent.model.local.keeper import Home, Record, is_held
from grep_agent.model.local.prefixes import complete_from_prefix
from grep_agent.model.protocol import Reply, Request
from grep_agent.model.transport import left_s, within
from grep_agent.records import Progress

_POLL_S = 0.05
_Result = TypeVar("_Result")


class ResidentModel:
    """Safe in threads. Requests take turns, with those of other programs too."""

    def __init__(self, weights: Path, progress: Progress, notify: Callable[[str], None]) -> None:
        self._weights, self._progress, self._notify = weights, progress, notify
        self._keep_s = control.keep_s()
        self._home = control.current_home()
        self._user = FileLock(
            self._home.folder / f"{secrets.token_hex(8)}.user", thread_local=False
        )
        self._link: tuple[Record, Client] | None = None
        self._is_small = False
        self._window: int | None = WINDOW_TOKENS

    def open(self) -> None:
        """Loads the model unless it is loaded."""
        self._is_small, self._window = self._use(
            lambda client, engine: (client.is_small(), client.window())
        )

    def close(self) -> None:
        if self._link:
            self._link[1].close()
        with contextlib.suppress(OSError):
            self._user.release(force=True)
            Path(self._user.lock_file).unlink(missing_ok=True)
            if not self._keep_s and self._link and not self._home.has_users():
                control.stop(self._home)

    def name(self) -> str:
        return self._weights.stem

    def window(self) -> int | None:
        return self._window

    def is_small(self) -> bool:
        return self._is_small

    def complete(self, request: Request) -> Reply:
        folder = self._home.folder
        with within(request.deadline, request.cancel):
            return self._use(
                lambda client, engine: complete_from_prefix(client, engine, folder, request)
            )

    def _use(self, action: Callable[[Client, Record], _Result]) -> _Result:
        """An engine that ends in the middle is started again, once."""
        try:
            with self._turn():
                for _ in range(2):
                    engine, client = self._connected()
                    try:
                        return action(client, engine)
                    except ModelError as error:
                        if isinstance(error, PromptTooLongError) or _is_ready(self._home, engine):
                            raise
                raise control.last_failure(self._home, self._weights)
        except OSError as error:
            raise ModelError(
                f"The engine cannot use {error.filename or self._home.folder} ({error.strerror}); "
                "check that it is there, and that its disk has room."
            ) from None

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        """By way of the queue, or a bench would take the turn again before anyone else could."""
        self._home = home = control.current_home()
        self._user.acquire()
        with contextlib.ExitStack() as turn:
            with _locked(home.queue):
                turn.enter_context(_locked(home.turn))
            home.keep_for(self._keep_s)
            turn.callback(home.keep_for, self._keep_s)
            yield

    def _connected(self) -> tuple[Record, Client]:
        engine = self._home.running()
        if engine and engine.identity != control.identity(self._weights):
            engine = None
        if self._link and self._link[0] == engine:
            return self._link
        if not (engine and _is_ready(self._home, engine)):
            engine = self._started()
        if self._link:
            self._link[1].close()
        self._link = engine, EngineClient(engine.url, self.name(), engine.key)
        return self._link

    def _started(self) -> Record:
        control.stop(self._home)  # first, as a race between builds needs the memory
        build = choose_build(self._weights, self._progress, self._notify)
        self._progress("Loading the model", 0, 0)
        try:
            return self._loaded(build)
        except ModelError as error:
            if build == Build() or not control.crashed(self._home):
                raise
            engine = self._loaded(Build())
            if build.backend:  # the wheel alone works, so the fault was the backend's
                native.give_up(str(error).rpartition("; ")[0])
            return engine
        finally:
            self._progress("Loading the model", 1, 1)

    def _loaded(self, build: Build) -> Record:
        engine = control.start(self._home, self._weights, build)
        if not _is_ready(self._home, engine):
            control.stop(self._home)
            raise control.last_failure(self._home, self._weights)
        return engine


def _is_ready(home: Home, engine: Record) -> bool:
    return becomes_ready(engine.url, lambda: is_held(home.alive))


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Waits no longer than the request's deadline, or until it is cancelled."""
    lock = FileLock(path)
    while not lock.is_locked:
        left_s()
        with contextlib.suppress(Timeout):
            lock.acquire(timeout=_POLL_S, poll_interval=_POLL_S / 5)
    try:
        yield
    finally:
        lock.release()
