"""The table that the page is filling, or last filled."""

import itertools
import threading
from collections.abc import Callable, Sequence

from grep_agent.errors import CancelledError
from grep_agent.records import Answer
from grep_agent.table.cells import kind_of
from grep_agent.table.grid import Grid
from grep_agent.table.store import CellStore
from grep_agent.web import views
from grep_agent.web.conversation import explain
from grep_agent.web.views import Json
from grep_agent.web.waiting import Line

ROWS_SHOWN = 50
_IDS = itertools.count()


class Comparison:
    """It starts to fill as soon as it is made. `ask` is as for a conversation."""

    def __init__(
        self,
        grid: Grid,
        scope: Sequence[str],
        ask: Callable[..., Answer],
        open_store: Callable[[], CellStore],
        line: Line,
    ) -> None:
        self.grid = grid
        self.cancel = threading.Event()
        self._id = next(_IDS)
        self._scope = scope
        self._ask = ask
        self._line = line
        self._asking: set[tuple[str, str]] = set()
        self._error: str | None = None
        self._is_over = False
        threading.Thread(target=self._fill, args=(open_store,), daemon=True).start()

    def summary(self) -> Json:
        """It changes whenever the rows do."""
        busy = not self._is_over and not self.cancel.is_set()
        grid = self.grid
        return {
            "id": self._id,
            "questions": grid.questions,
            "scope": self._scope,
            "works": len(grid.rows),
            "skipped": len(grid.skipped),
            "done": grid.done,
            "size": grid.size,
            "progress": grid.progress(with_time=busy),
            "asking": sorted(self._asking.copy()) if busy else [],
            "busy": busy,
            "queued": busy and not self._asking and self._line.is_full(),
            "toAsk": not busy and self._has_gaps(),
            "error": self._error,
            "rowsShown": ROWS_SHOWN,
        }

    def rows(self, offset: int) -> list[Json]:
        return [
            {
                "title": row.title,
                "file": row.file,
                "cells": [cell and views.answer(cell) for cell in row.cells],
            }
            for row in self.grid.rows[offset:][:ROWS_SHOWN]
        ]

    def _has_gaps(self) -> bool:
        cells = (cell for row in self.grid.rows for cell in row.cells)
        return any(not cell or kind_of(cell) in ("unfinished", "error") for cell in cells)

    def _fill(self, open_store: Callable[[], CellStore]) -> None:
        try:
            store = open_store()
            self.grid.recall(store)
            for _ in self.grid.fill(self._ask_in_turn, store, self._line.slots):
                pass
        except CancelledError:
            pass
        except Exception as error:
            self._error = explain(error)
        finally:
            self._is_over = True
            self.cancel.set()  # for the cells that are still in flight

    def _ask_in_turn(self, question: str, file: str) -> Answer:
        with self._line.turn(self.cancel):
            self._asking.add((file, question))
            try:
                return self._ask(question, works=[file], cancel=self.cancel)
            finally:
                self._asking.discard((file, question))
