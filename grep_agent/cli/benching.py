"""The bench and its report."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from grep_agent.cli import options
from grep_agent.cli.output import fail, notify, print_json, progress_bars, texts_or_default
from grep_agent.records import Budget, Progress

if TYPE_CHECKING:
    from grep_agent.bench.log import Run

Each = Annotated[bool, Option("--each", help="Also show the outcome of each question.")]


def bench(
    runs: Annotated[int, Option(min=1, metavar="N", help="Repeats of each question.")] = 5,
    corpus: Annotated[
        str | None,
        Option(metavar="N[,N...]", help="Library sizes, such as opening,1,7,33. By default, all."),
    ] = None,
    questions: Annotated[
        str,
        Option(metavar="FILE", help="A question file, or samples, verne-dev or verne-held-out."),
    ] = "nautilus-16",
    only: Annotated[
        str | None,
        Option(metavar="SLICE", help="Only these questions, by position: 1-40, or 41-."),
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="The run folder.")] = None,
    replay: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="Take the model's replies from this run, if it has them."),
    ] = None,
    use_search: options.UseSearch = False,
    strategy: Annotated[
        Literal["checked", "plain", "oneshot", "whole", "gold"],
        Option(
            help="oneshot has no loop, whole reads every text, and gold gets the right passage."
        ),
    ] = "checked",
    profile: options.Profile = None,
    min_confidence: options.MinConfidence = None,
    jobs: Annotated[int, Option(min=1, metavar="N", help="Questions in flight at once.")] = 1,
    seed: Annotated[int, Option(metavar="N", help="Each repeat's seed is made from this.")] = 0,
    url: options.Url = None,
    model: options.ModelName = None,
    max_calls: options.MaxCalls = Budget.tool_calls,
    max_prompt_tokens: options.MaxPromptTokens = Budget.prompt_tokens,
    max_output_tokens: options.MaxOutputTokens = Budget.output_tokens,
    max_seconds: options.MaxSeconds = 0,
    texts: options.Texts = None,
    all_files: options.AllFiles = False,
    each: Each = False,
    as_json: options.AsJson = False,
) -> int:
    """Ask questions with known answers, and score them. The same command resumes a run.

    \b
    Examples:
      grep-agent bench --runs 5 --corpus 33
      grep-agent bench --runs 1 --questions samples --out first
      grep-agent bench --runs 1 --questions samples --replay first --min-confidence 0.8
    """
    from grep_agent.bench.plan import Plan
    from grep_agent.bench.run import run_bench
    from grep_agent.bench.suite import load_suite

    budget = options.budget(max_calls, max_prompt_tokens, max_output_tokens, max_seconds)
    with progress_bars() as progress:
        plan = Plan(
            load_suite(
                questions, texts_or_default(texts), corpus, progress, only=only, all_files=all_files
            ),
            strategy=strategy,
            url=url,
            model=model,
            budget=budget,
            runs=runs,
            seed=seed,
            search=use_search,
            profile=profile,
            min_confidence=min_confidence,
            replays=tuple(replay or ()),
        )
        run = run_bench(plan, out, jobs, _with_every_answer(progress), notify)
    return _publish([run], run.folder, as_json, each, is_new=True)


def report(
    run_folders: Annotated[list[Path], typer.Argument(metavar="RUN_DIR...", help="Run folders.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to write. By default, the first run folder.")
    ] = None,
    figures_only: Annotated[
        bool, Option("--figures-only", help="Leave out traces and questions, for publishing.")
    ] = False,
    each: Each = False,
    as_json: options.AsJson = False,
) -> None:
    """Score runs again with no model, and write their tables as Markdown and HTML.

    \b
    Example:
      grep-agent report runs/* --out comparison
    """
    from grep_agent.bench.log import read_run

    runs = [read_run(folder) for folder in dict.fromkeys(run_folders)]
    _publish(runs, out or run_folders[0], as_json, each, with_traces=not figures_only)


def _with_every_answer(progress: Progress) -> Progress:
    """A log that is followed for an hour wants more than a line for each tenth."""
    import sys

    def update(task: str, done: int, total: int) -> None:
        if " · " in task and not sys.stderr.isatty():
            notify(task)
        else:
            progress(task, done, total)

    return update


def _publish(
    runs: list["Run"],
    folder: Path,
    as_json: bool,
    each: bool,
    with_traces: bool = True,
    is_new: bool = False,
) -> int:
    from grep_agent.bench.report import build_report, write_report
    from grep_agent.cli.tables import show_answers, show_table
    from grep_agent.wording import counted

    built = build_report(runs)
    page = write_report(built, folder, with_traces)
    document, errors = built.as_json(each) | {"folder": str(folder)}, built.errors()
    for run in filter(lambda run: run.damaged, runs):
        notify(f"{run.folder}: passed over {counted(run.damaged, 'damaged line')} of answers.")
    if is_new and built.is_failed():
        cause = errors[-1] if errors else "Time ran out first; raise --max-seconds."
        message = f"No request to the model succeeded. {cause}"
        if not as_json:
            return fail(message, as_json)
        print_json(document | {"status": "error", "error": message})
        return 2
    if as_json:
        print_json(document)
    else:
        for group in built.groups if each else ():
            show_answers(group)
        for table in built.tables():
            show_table(table)
    if errors:
        notify(
            f"{len(errors)} ended in an error; the same bench command asks them again. {errors[-1]}"
        )
    notify(f"Plots and traces: {page}")
    return 0
