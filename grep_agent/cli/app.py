"""The commands, gathered into one typer application."""

from typing import Annotated

import typer

from grep_agent.cli import asking, benching, browsing, engine, fitting, mcp, serving, tabling, web

app = typer.Typer(
    name="grep-agent",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    asking.ask,
    asking.chat,
    tabling.table,
    web.web,
    browsing.works,
    browsing.chapters,
    browsing.grep,
    browsing.read,
    browsing.search,
    benching.bench,
    benching.report,
    fitting.fit,
    serving.doctor,
    engine.engine,
    mcp.mcp,
):
    app.command()(_command)
app.command("import")(fitting.import_questions)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    serving.serve
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"grep-agent {version('grep-agent')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Ask a folder of documents a question. A local model answers with the passage that says so.

    \b
    Example:
      grep-agent ask "Who built the Patient Margaret?"
    """
