"""What the page waits for: a long task, or its turn with the model."""

import contextlib
import threading
import time
from collections.abc import Iterator

from grep_agent.errors import CancelledError
from grep_agent.records import Progress, no_progress
from grep_agent.table.cells import time_left


class Activity:
    """The latest word from the session and the shelf."""

    def __init__(self) -> None:
        self.notice: str | None = None
        self.closed = False
        self._tasks: dict[int, _Task] = {}  # by thread
        self._echo: Progress = no_progress

    def progress(self, task: str, done: int, total: int) -> None:
        if self.closed:  # or a download would hold up the exit
            raise CancelledError
        self._echo(task, done, total)
        thread = threading.get_ident()
        if 0 < total <= done:
            self.rest()
        elif (running := self._tasks.get(thread)) and running.goes_on_as(task):
            running.name, running.done, running.total = task, done, total
        else:
            self._tasks[thread] = _Task(task, done, total)

    def notify(self, message: str) -> None:
        self.notice = message

    def rest(self) -> None:
        """This thread's task is over, even if it failed or never said so."""
        self._tasks.pop(threading.get_ident(), None)

    def task(self) -> dict[str, object] | None:
        return next((task.view() for task in self._tasks.copy().values()), None)

    @contextlib.contextmanager
    def echoed(self, progress: Progress) -> Iterator[None]:
        """For the work that comes before there is a page."""
        self._echo = progress
        try:
            yield
        finally:
            self._echo = no_progress
            self.rest()


class _Task:
    def __init__(self, name: str, done: int, total: int) -> None:
        self.name, self.done, self.total = name, done, total
        self._started, self._done_before = time.monotonic(), done

    def goes_on_as(self, name: str) -> bool:
        return name.partition(" · ")[0] == self.name.partition(" · ")[0]

    def view(self) -> dict[str, object]:
        spent_s, gained = time.monotonic() - self._started, self.done - self._done_before
        is_timed = spent_s > 3 and gained > 0 and self.total
        return {
            "name": self.name,
            "share": self.done / self.total if self.total else None,
            "left": time_left(spent_s / gained * (self.total - self.done)) if is_timed else None,
        }


class Line:
    """First come, first served. A table joins it for each cell, so a question waits for one."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._tickets: list[object] = []
        self._changed = threading.Condition()

    def is_full(self) -> bool:
        return len(self._tickets) >= self.slots

    @contextlib.contextmanager
    def turn(self, cancel: threading.Event) -> Iterator[None]:
        ticket = object()
        try:
            with self._changed:
                self._tickets.append(ticket)
                while ticket not in self._tickets[: self.slots] and not cancel.is_set():
                    self._changed.wait(0.2)  # an event cannot wake a condition
            if cancel.is_set():
                raise CancelledError
            yield
        finally:
            with self._changed:
                self._tickets.remove(ticket)
                self._changed.notify_all()
