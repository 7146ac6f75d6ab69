"""Check each thing that an answer depends on, and name the fix for each that fails."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import library
from grep_agent import prompts
from grep_agent.errors import AgentError, DeadlineError
from grep_agent.model.client import Client
from grep_agent.model.conversation import Conversation
from grep_agent.model.protocol import Manner, Model, Reply, Request
from grep_agent.session import check_askable
from grep_agent.tools.toolbox import own_schemas
from grep_agent.wording import counted
from library import LibraryError, Shelf
from library.cache import TextCache, cache_folder

_ROOMY_WINDOW = 8192
_PROBE_TIMEOUT_S = 300
_CODE_WORD = "marmalade"


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str
    fix: str = ""


def check_folder(shelf: Shelf) -> Iterator[Check]:
    try:
        check_askable(shelf, None, ())
        listing = library.list_works(shelf)
    except LibraryError as error:
        yield _failure("folder", error)
    else:
        yield Check("folder", "ok", f"{counted(len(listing.works), 'work')} in {shelf.folder}")
        for skipped in listing.skipped:
            cause, _, fix = skipped.reason.partition("; ")
            yield Check("skipped", "warning", f"{skipped.file}: {cause}", fix)
    root = cache_folder("")
    if TextCache().is_writable():
        yield Check("cache", "ok", f"{_size_of(root) / 1e6:,.0f} MB in {root}")
    else:
        fix = "set XDG_CACHE_HOME to a folder that you can write to"
        yield Check(
            "cache", "warning", f"{root} is read-only, so each run reads every file again", fix
        )


def check_model(
    url: str | None, model: str | None, open_model: Callable[[], AbstractContextManager[Model]]
) -> Iterator[Check]:
    """Contacts the configured server and nothing else, so it never downloads a model."""
    try:
        if not url:
            from grep_agent.model.local.weights import DEFAULT_MODEL, weights_path

            if not weights_path(model or DEFAULT_MODEL).exists():
                fix = "grep-agent ask gets it, or name a server with --url"
                detail = f"{model or DEFAULT_MODEL} is not downloaded yet"
                yield Check("model", "warning", detail, fix)
                return
        with open_model() as opened:
            for check in _server(opened) if isinstance(opened, Client) else _engine(opened):
                yield check
                if check.status == "failed":
                    return
            yield from _try_tools(opened)
            yield _window(opened)  # last, as Ollama tells it only once the model is loaded
    except DeadlineError:
        yield Check("server", "failed", "no reply in five minutes", "use a smaller model, or a GPU")
    except AgentError as error:
        yield _failure("server", error)


def _server(client: Client) -> Iterator[Check]:
    served, name = client.served(), client.name()
    yield Check("server", "ok", client.url)
    if served and name not in served and f"{name}:latest" not in served:
        fix = f"give --model one of {', '.join(served)}"
        yield Check("model", "failed", f"the server has no {name}", fix)
    else:
        yield Check("model", "ok", name)
    if client.lacks_template():
        fix = "import it with a TEMPLATE in its Modelfile, as docs/servers.md shows"
        yield Check("model", "warning", "Ollama shows no chat template for it", fix)


def _engine(model: Model) -> Iterator[Check]:
    from grep_agent.model.local import native
    from grep_agent.model.local.control import current_home
    from grep_agent.model.local.engine import Build

    running = current_home().running()
    build = running.build if running else str(Build())
    yield Check("server", "ok", f"the embedded engine starts ({build})")
    if build == str(Build()) and native.would_gain() and (obstacle := native.obstacle()):
        cause, _, fix = obstacle.rpartition("; ")
        detail = f"compiled for this processor it would read more quickly, but {cause}"
        yield Check("engine", "warning", detail, fix)
    yield Check("model", "ok", model.name())


def _try_tools(model: Model) -> Iterator[Check]:
    tools = [each for each in own_schemas() if each["function"]["name"] == "grep"]
    task = "Call grep with the pattern 'code word', then tell me the code word."
    conversation = Conversation(prompts.PLAIN, task, Manner(max_tokens=200), tools)

    def complete() -> Reply:
        deadline = time.monotonic() + _PROBE_TIMEOUT_S
        return model.complete(
            Request(conversation.messages, tools, conversation.manner, 0, deadline)
        )

    started = time.monotonic()
    first = last = complete()
    elapsed_s = max(time.monotonic() - started, 1e-3)
    if first.calls:
        conversation.add_call(first.calls[0], f"The code word is {_CODE_WORD}.")
        last = complete()
    if _CODE_WORD in last.text.lower():
        yield Check("tools", "ok", "a tool call went out, and its result came back")
    else:
        cause = (
            "the model did not use a tool's result"
            if first.calls
            else "the model made no tool call"
        )
        fix = "use a model trained for tools; grep-agent serve gives vLLM the flags for them"
        # The default strategy makes the calls for a small model, so that one works all the same.
        yield Check("tools", "warning" if model.is_small() or first.calls else "failed", cause, fix)
    speed = max(first.tokens_read - first.tokens_cached + first.tokens_written, 1) / elapsed_s
    yield Check("speed", "ok", f"{speed:,.0f} tokens a second, reading and writing together")


def _window(model: Model) -> Check:
    window = model.window()
    if window is None:
        return Check(
            "window", "warning", "the server does not tell", "set --max-prompt-tokens to fit it"
        )
    if window < _ROOMY_WINDOW:
        fix = "raise it: OLLAMA_CONTEXT_LENGTH, llama-server --ctx-size or vLLM --max-model-len"
        return Check("window", "warning", f"{window:,} tokens, so long results are shortened", fix)
    return Check("window", "ok", f"{window:,} tokens")


def _size_of(folder: Path) -> int:
    size = 0
    for path in folder.rglob("*"):
        with suppress(OSError):  # another command may be clearing it
            size += path.lstat().st_size
    return size


def _failure(name: str, error: Exception) -> Check:
    cause, _, fix = str(error).rpartition("; ")
    return Check(name, "failed", cause or fix, fix.rstrip(".") if cause else "")
