"""The commands that put a question to the model."""

from typing import Annotated, Literal

import typer

from grep_agent.cli import options
from grep_agent.cli.output import notify, open_texts, print_json, progress_bars, skipped_note
from grep_agent.records import Budget

_EXIT_STATUS = {"answered": 0, "not_found": 1, "error": 2}
Strategy = Annotated[
    Literal["checked", "plain", "whole"],
    typer.Option(
        help="checked holds the answer against the file. The baselines do not: in plain the model "
        "greps alone, and whole puts all of the texts in one prompt."
    ),
]


def ask(
    question: Annotated[str, typer.Argument(help="The question, in quotes.")],
    scope: options.Works = None,
    use_search: options.UseSearch = False,
    strategy: Strategy = "checked",
    profile: options.Profile = None,
    min_confidence: options.MinConfidence = None,
    url: options.Url = None,
    model: options.ModelName = None,
    max_calls: options.MaxCalls = Budget.tool_calls,
    max_prompt_tokens: options.MaxPromptTokens = Budget.prompt_tokens,
    max_output_tokens: options.MaxOutputTokens = Budget.output_tokens,
    max_seconds: options.MaxSeconds = Budget.seconds or 0,
    texts: options.Texts = None,
    globs: options.Globs = None,
    all_files: options.AllFiles = False,
    as_json: options.AsJson = False,
) -> None:
    """Answer a question with the passage that says so.

    \b
    Examples:
      grep-agent ask "Who built the Patient Margaret?"
      grep-agent ask "can I carry over unused leave?" --texts ~/Work --work handbook
      grep-agent ask "Qui a bâti le phare ?" --url http://localhost:11434 --model qwen3:8b
    """
    from grep_agent.cli.answers import ask_aloud, show_answer
    from grep_agent.session import Session

    budget = options.budget(max_calls, max_prompt_tokens, max_output_tokens, max_seconds)
    with (
        progress_bars() as progress,
        Session(
            open_texts(texts, progress, globs, all_files),
            url=url,
            model=model,
            profile=profile,
            search=use_search,
            min_confidence=min_confidence,
            progress=progress,
            notify=notify,
        ) as session,
    ):
        answer = ask_aloud(session, progress, question, scope or (), budget, strategy=strategy)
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
    profile: options.Profile = None,
    min_confidence: options.MinConfidence = None,
    url: options.Url = None,
    model: options.ModelName = None,
    max_seconds: options.MaxSeconds = Budget.seconds or 0,
    texts: options.Texts = None,
    globs: options.Globs = None,
    all_files: options.AllFiles = False,
) -> None:
    """Ask questions and follow-ups, with the model loaded once.

    \b
    Example:
      grep-agent chat --texts ~/Books
    """
    from grep_agent.cli.chat import Chat
    from grep_agent.session import Session, check_askable

    with (
        progress_bars() as progress,
        Session(
            open_texts(texts, progress, globs, all_files),
            url=url,
            model=model,
            profile=profile,
            search=use_search,
            min_confidence=min_confidence,
            progress=progress,
            notify=notify,
        ) as session,
    ):
        check_askable(session.shelf, None, scope or ())
        Chat(session, progress, scope or (), Budget(seconds=max_seconds or None)).run()
