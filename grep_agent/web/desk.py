"""All that one running page holds: its session, its conversation and its table."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from grep_agent.errors import AgentError
from grep_agent.records import Answer, Budget
from grep_agent.session import Session
from grep_agent.table.grid import Grid
from grep_agent.table.store import CellStore
from grep_agent.web.comparison import Comparison
from grep_agent.web.conversation import Conversation
from grep_agent.web.holdings import Holdings
from grep_agent.web.views import Json
from grep_agent.web.waiting import Activity, Line


class Desk:
    """`jobs` questions may be with the model at once. Leaving it closes the session."""

    def __init__(
        self,
        session: Session,
        activity: Activity,
        open_store: Callable[[], CellStore],
        budget: Budget,
        jobs: int = 1,
    ) -> None:
        self._session = session
        self._activity = activity
        self._open_store = open_store
        self._budget = budget
        self._line = Line(jobs)
        self._comparison: Comparison | None = None
        self.holdings = Holdings(session.shelf)
        self.conversation = Conversation(self._ask, self.holdings, self._line)

    def compare(self, questions: Sequence[str], scope: Sequence[str]) -> None:
        grid = Grid(self._session.shelf, questions, scope)
        self.stop_comparing()
        self._comparison = Comparison(grid, scope, self._ask, self._open_store, self._line)

    def stop_comparing(self) -> None:
        if self._comparison:
            self._comparison.cancel.set()

    def comparison(self) -> Comparison:
        if not self._comparison:
            raise AgentError("There is no table yet; build one under Compare.")
        return self._comparison

    def state(self, since: int) -> Json:
        return {
            "task": self._activity.task(),
            "notice": self._activity.notice,
            "conversation": self.conversation.view(since),
            "table": self._comparison and self._comparison.summary(),
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._activity.closed = True
        self.conversation.stop()
        self.stop_comparing()
        self._session.close()

    def _ask(self, question: str, **options: Any) -> Answer:
        try:
            return self._session.ask(question, budget=self._budget, **options)
        finally:
            self._activity.rest()
            self._activity.notice = None
