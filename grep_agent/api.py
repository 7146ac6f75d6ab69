"""Ask a question from Python. The command line and the bench come through here too."""

from collections.abc import Callable, Iterable, Sequence

from grep_agent.errors import AgentError
from grep_agent.loop import Inquiry
from grep_agent.model.function import ModelFunction
from grep_agent.model.opening import open_model
from grep_agent.model.protocol import Model
from grep_agent.records import Answer, Budget, Step, no_progress
from grep_agent.search import prepared_search
from grep_agent.strategies import STRATEGIES, Strategy
from grep_agent.tools.helped import HelpedToolbox
from grep_agent.tools.study import StudyToolbox
from grep_agent.tools.toolbox import Search
from grep_agent.untrusted import encodable
from library import FolderError, Shelf
from library.functions import Folder, open_shelf
from library.language import words
from library.shelf import scan

MAX_QUESTION_CHARS = 2000


def ask(
    folder: Folder,
    question: str,
    *,
    url: str | None = None,
    model: str | ModelFunction | None = None,
    works: Iterable[str] = (),
    strategy: str = "checked",
    search: bool = False,
    budget: Budget | None = None,
    seed: int | None = None,
    on_step: Callable[[Step], None] | None = None,
) -> Answer:
    """Answer from the texts in `folder`, or say that they do not.

    With a `url`, `model` names a model of that server. Without, it is a GGUF file or a hub name
    for the embedded engine, or any function from messages and tools to a reply.

    A bad argument, or an engine that will not start, raises LibraryError or AgentError. A fault
    while answering comes back as an Answer whose status is "error".
    """
    if strategy not in ("checked", "plain"):
        raise AgentError(f'There is no strategy "{strategy}"; choose checked or plain.')
    shelf = open_shelf(folder)
    names = (works,) if isinstance(works, str) else tuple(works)
    check_askable(shelf, question, names)
    hybrid = prepared_search([shelf], names, no_progress) if search else None
    with open_model(url, model) as opened:
        chosen = STRATEGIES[strategy]
        return answer_question(
            question, shelf, opened, chosen, names, budget or Budget(), seed, hybrid, on_step
        )


def check_askable(shelf: Shelf, question: str | None, works: Sequence[str]) -> None:
    """Find the user's mistakes before a model is loaded, or even downloaded."""
    if question is not None and not words(question):
        raise AgentError("The question is empty; write it in quotes after ask.")
    if question is not None and len(question) > MAX_QUESTION_CHARS:
        raise AgentError(f"The question is over {MAX_QUESTION_CHARS} characters; shorten it.")
    catalog = scan(shelf)
    if not catalog.books:
        cause = (
            f" ({catalog.skipped[0].file}: {catalog.skipped[0].reason})" if catalog.skipped else ""
        )
        raise FolderError(
            f"{shelf.folder} has no readable text{cause}; put books or documents in it, "
            "or name another folder with --texts."
        )
    catalog.select(works)


def answer_question(
    question: str,
    shelf: Shelf,
    model: Model,
    strategy: Strategy,
    works: Sequence[str],
    budget: Budget,
    seed: int | None = None,
    search: Search | None = None,
    on_step: Callable[[Step], None] | None = None,
) -> Answer:
    question = " ".join(encodable(question).split())
    toolbox = StudyToolbox if strategy is STRATEGIES["plain"] else HelpedToolbox
    tools = toolbox(shelf, works, search)
    tools.question = question
    return Inquiry(question, model, tools, budget, seed, on_step or (lambda step: None)).run(
        strategy
    )
