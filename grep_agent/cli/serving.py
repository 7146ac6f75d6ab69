"""The commands that serve other programs, and the one that checks the set-up."""

import os
import shlex
from typing import Annotated

import typer
from typer import Option

from grep_agent.cli import options
from grep_agent.cli.output import notify, open_texts, print_json, progress_bars, say
from grep_agent.errors import AgentError

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red"}


def doctor(
    url: options.Url = None,
    model: options.ModelName = None,
    texts: options.Texts = None,
    all_files: options.AllFiles = False,
    as_json: options.AsJson = False,
) -> None:
    """Check the folder, the caches and the model, and say how to fix what fails.

    \b
    Example:
      grep-agent doctor --url http://localhost:11434 --model qwen3:8b
    """
    from grep_agent.doctor import check_folder, check_model
    from grep_agent.model.opening import open_model

    checks = []
    with progress_bars() as progress:
        stages = (
            check_folder(open_texts(texts, progress, all_files=all_files)),
            check_model(url, model, lambda: open_model(url, model, progress, notify)),
        )
        for check in (check for stage in stages for check in stage):
            checks.append(check)
            if not as_json:
                say(
                    (f"{check.status:8}", _STYLES[check.status]),
                    (f"{check.name:8}", "bold"),
                    check.detail,
                )
                if check.fix:
                    say(f"Fix: {check.fix}", indent=" " * 16)
    failures = [f"{check.detail}; {check.fix}." for check in checks if check.status == "failed"]
    if as_json:
        print_json({"checks": checks} | ({"error": failures[0]} if failures else {}))
    raise typer.Exit(2 if failures else 0)


def serve(
    context: typer.Context,
    model: Annotated[
        str | None,
        Option(envvar="GREP_AGENT_MODEL", metavar="NAME", help="A hub name or a GGUF file."),
    ] = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535, metavar="N", help="The port.")] = 8000,
    only_print: Annotated[
        bool, Option("--print", "--dry-run", help="Print vLLM's command instead of running it.")
    ] = False,
    texts: Annotated[
        str, Option(hidden=True)
    ] = "",  # every command takes it; this one reads no text
) -> None:
    """Start vLLM, passing other flags on to it. Without a GPU, serve the embedded model.

    \b
    Example:
      grep-agent serve --model Qwen/Qwen3-8B --max-model-len 32768
    """
    from grep_agent.model.local.vllm import find_vllm, has_gpu, parsers_for, vllm_command
    from grep_agent.model.local.weights import DEFAULT_MODEL

    model = model or DEFAULT_MODEL
    command = vllm_command(model, host, port, context.args)
    if not only_print and (model.lower().endswith(".gguf") or not has_gpu()):
        reason = "This is a GGUF file" if model.lower().endswith(".gguf") else "No GPU was found"
        unused = f" vLLM's flags are not used: {shlex.join(context.args)}" if context.args else ""
        notify(f"{reason}, so the embedded engine serves {model}.{unused}")
        _serve_embedded(model, host, port)
    if not parsers_for(model) and not any("tool-call-parser" in flag for flag in context.args):
        notify(
            f"No parser is known for {model}, so hermes is tried; --tool-call-parser changes it."
        )
    if only_print:
        say(shlex.join(command))
    elif vllm := find_vllm():
        os.execv(vllm, command)
    else:
        raise AgentError('vLLM is not installed; in the checkout, run pip install ".[vllm]".')


def _serve_embedded(model: str, host: str, port: int) -> None:
    from grep_agent.model.local.choice import choose_build
    from grep_agent.model.local.engine import run_engine
    from grep_agent.model.local.weights import get_weights

    with progress_bars() as progress:
        weights = get_weights(model, progress, notify)
        build = choose_build(weights, progress, notify)
    with run_engine(weights, build, (host, port)) as (client, wait_for_failure):
        notify(f"Serving until Ctrl-C. To use it: grep-agent ask --url {client.url} QUESTION")
        raise wait_for_failure()
