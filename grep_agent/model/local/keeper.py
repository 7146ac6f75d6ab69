"""The process that holds the engine between commands, and the files through which they meet.

It runs as a script and imports nothing of grep-agent. The system frees a lock however its holder
ends, so locks tell who is alive, and nothing that a kill leaves behind is believed.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

_POLL_S = 0.1
_BETWEEN_REQUESTS_S = 5  # what a program that is still open gets on top of its time


@dataclass(frozen=True)
class Record:
    """A running engine. It suits a command that would have started the same `identity`."""

    pid: int
    url: str
    key: str
    identity: str
    weights: str
    build: str
    threads: int


class Home:
    """The engine lives while its record is there, and until it has been idle for too long."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.record = folder / "engine.json"
        self.log = folder / "engine.log"
        self.exit_status = folder / "exit-status"
        self.until = folder / "until"  # its time of modification is when to stop
        self.alive = folder / "alive.lock"  # held by the keeper
        self.turn = folder / "turn.lock"  # held by whoever is using or replacing the engine
        self.queue = folder / "queue.lock"  # held by whoever is next

    def running(self) -> Record | None:
        return self.recorded() if is_held(self.alive) else None

    def recorded(self) -> Record | None:
        try:
            return Record(**json.loads(self.record.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def keep_for(self, seconds: float) -> None:
        with contextlib.suppress(OSError):
            self.until.open("a").close()
            os.utime(self.until, (time.time() + seconds,) * 2)

    def seconds_left(self) -> float:
        try:
            return self.until.stat().st_mtime - time.time()
        except OSError:
            return 0

    def has_users(self) -> bool:
        """Each open program holds a lock of its own."""
        return any(map(is_held, self.folder.glob("*.user")))


def is_held(lock: Path) -> bool:
    with contextlib.suppress(FileNotFoundError):
        lock.stat()
        try:
            with FileLock(lock, timeout=0):
                pass
        except Timeout:
            return True
    return False


def _keep(home: Home, command: list[str], launch: dict[str, Any], record: dict[str, Any]) -> None:
    turn = FileLock(home.turn)
    with FileLock(home.alive):
        engine = subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, start_new_session=True)
        assert engine.stdin
        ours = Record(pid=engine.pid, **record)
        try:
            engine.stdin.write(json.dumps(launch).encode() + b"\n")
            with tempfile.NamedTemporaryFile("w", dir=home.folder, delete=False) as draft:
                json.dump(asdict(ours), draft)
            Path(draft.name).replace(home.record)
            while engine.poll() is None and home.recorded() == ours and not _retires(home, turn):
                time.sleep(_POLL_S)
            if engine.returncode is not None:
                home.exit_status.write_text(str(engine.returncode))
        finally:
            if home.recorded() == ours:
                home.record.unlink(missing_ok=True)
            _end(engine)
    for user in home.folder.glob("*.user"):
        if not is_held(user):
            user.unlink(missing_ok=True)


def _retires(home: Home, turn: BaseFileLock) -> bool:
    """If so it keeps the turn, and no request reaches an engine that is leaving."""

    def is_idle() -> bool:
        left_s = home.seconds_left()
        return left_s <= -_BETWEEN_REQUESTS_S or (left_s <= 0 and not home.has_users())

    with contextlib.suppress(Timeout):
        if is_idle():
            turn.acquire(blocking=False)
            if is_idle():  # a request may have ended meanwhile
                return True
            turn.release()
    return False


def _end(engine: "subprocess.Popen[bytes]") -> None:
    if sys.platform != "win32":  # a llama-server is the engine's child, in its group
        with contextlib.suppress(OSError):
            os.killpg(engine.pid, signal.SIGKILL)
    engine.communicate()  # which closes its input, and that ends it anywhere


if __name__ == "__main__":
    _keep(Home(Path(sys.argv[1])), **json.load(sys.stdin))
