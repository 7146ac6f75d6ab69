"""The commands that put a question to the model."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from grep_agent.cli import options
from grep_agent.cli.hits import DEFAULT_TEXTS
from grep_agent.cli.output import notify, open_texts, print_json, progress_bars, skipped_note
from grep_agent.records import Answer, Budget, Step
from library import Shelf

_EXIT_STATUS = {"answered": 0, "not_found": 1, "error": 2}
Strategy = Annotated[
    Literal["checked", "plain"],
    typer.Option(
        help="checked holds the answer against the file; plain is the unchecked baseline."
    ),
]
# From a question, its scope and the answer before it.
Asker = Callable[[str, Sequence[str], Answer | None], Answer]


def ask(
    question: Annotated[str, typer.Argument(help="The question, in quotes.")],
    scope: options.Works = None,
    use_search: options.UseSearch = False,
    strategy: Strategy = "checked",
    url: options.Url = None,
    model: options.ModelName = None,
    max_calls: options.MaxCalls = Budget.tool_calls,
    max_prompt_tokens: options.MaxPromptTokens = Budget.prompt_tokens,
    max_output_tokens: options.MaxOutputTokens = Budget.output_tokens,
    max_seconds: options.MaxSeconds = Budget.seconds or 0,
    texts: options.Texts = DEFAULT_TEXTS,
    as_json: options.AsJson = False,
) -> None:
    """Answer a question with the passage that says so.

    \b
    Examples:
      grep-agent ask "Who built the Patient Margaret?"
      grep-agent ask "Qui a bâti le phare ?" --url http://localhost:11434 --model qwen3:8b
    """
    from grep_agent.cli.answers import show_answer

    budget = Budget(
        tool_calls=max_calls,
        prompt_tokens=max_prompt_tokens,
        output_tokens=max_output_tokens,
        seconds=max_seconds or None,
    )
    works = scope or ()
    with _ready(texts, question, works, url, model, use_search, strategy, budget) as (_, asker):
        answer = asker(question, works, None)
    if as_json:
        print_json(
            {name: value for name, value in vars(answer).items() if name != "error" or value}
        )
        if answer.skipped and answer.status == "not_found":
            notify(skipped_note(answer.skipped))
    else:
        show_answer(answer)
    raise typer.Exit(_EXIT_STATUS[answer.status])


def chat(
    scope: options.Works = None,
    use_search: options.UseSearch = False,
    url: options.Url = None,
    model: options.ModelName = None,
    max_seconds: options.MaxSeconds = Budget.seconds or 0,
    texts: options.Texts = DEFAULT_TEXTS,
) -> None:
    """Ask questions and follow-ups, with the model loaded once.

    \b
    Example:
      grep-agent chat --texts ~/Books
    """
    from grep_agent.cli.chat import Chat

    budget = Budget(seconds=max_seconds or None)
    with _ready(texts, None, scope or (), url, model, use_search, "checked", budget) as (
        shelf,
        asker,
    ):
        Chat(shelf, asker, scope or ()).run()


@contextlib.contextmanager
def _ready(
    texts: Path,
    first_question: str | None,
    first_scope: Sequence[str],
    url: str | None,
    model: str | None,
    use_search: bool,
    strategy: str,
    budget: Budget,
) -> Iterator[tuple[Shelf, Asker]]:
    from grep_agent.api import answer_question, check_askable
    from grep_agent.cli.answers import show_step
    from grep_agent.model.opening import open_model
    from grep_agent.search import prepared_search
    from grep_agent.strategies import STRATEGIES, following

    with progress_bars() as progress:
        shelf = open_texts(texts, progress)
        check_askable(shelf, first_question, first_scope)
        search = prepared_search([shelf], first_scope, progress) if use_search else None
        with open_model(url, model, progress, notify) as opened:

            def on_step(step: Step) -> None:
                show_step(step)
                progress("Reading", 0, 0)

            def asker(question: str, works: Sequence[str], earlier: Answer | None) -> Answer:
                check_askable(shelf, question, works)
                chosen = following(earlier) if earlier else STRATEGIES[strategy]
                progress("Reading", 0, 0)
                try:
                    return answer_question(
                        question, shelf, opened, chosen, works, budget, None, search, on_step
                    )
                finally:
                    progress("Reading", 1, 1)

            yield shelf, asker
