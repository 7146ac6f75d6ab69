"""The engine's state after each task's instructions, saved so that they are read only once."""

import contextlib
from dataclasses import replace
from pathlib import Path

from grep_agent.model.client import Client
from grep_agent.model.local.engine import digest
from grep_agent.model.local.keeper import Record
from grep_agent.model.protocol import Reply, Request

_KEPT_BYTES = 1e9  # about 14,000 tokens of SmolLM3


def complete_from_prefix(client: Client, engine: Record, folder: Path, request: Request) -> Reply:
    """The caller has the engine to itself."""
    messages = [*request.messages[: request.prefix_length], {"role": "user", "content": "?"}]
    manner = replace(request.manner, max_tokens=1, odds=False)
    opening = replace(request, messages=messages, manner=manner)
    # What the engine holds is noted on disk, since another program may have been its last user.
    note, wanted = folder / "loaded", digest(engine, messages, request.tools, manner.thinking)
    fresh = 0
    if not (note.exists() and note.read_text() == wanted):
        note.unlink(missing_ok=True)
        if request.prefix_length:
            fresh = _restore(client, engine, folder, opening)
            with contextlib.suppress(OSError):
                note.write_text(wanted)
    reply = client.complete(request)
    return replace(reply, tokens_cached=max(reply.tokens_cached - fresh, 0))


def _restore(client: Client, engine: Record, folder: Path, opening: Request) -> int:
    """How many tokens had to be read after all."""
    saved = folder / f"{digest(engine.identity, engine.build, client.rendered(opening))}.prefix"
    if saved.exists() and client.post("/slots/0?action=restore", {"filename": saved.name}):
        saved.touch()
        return 0
    reply = client.complete(opening)
    client.post("/slots/0?action=save", {"filename": saved.name})
    _drop_the_least_used(folder)
    return reply.tokens_read - reply.tokens_cached


def _drop_the_least_used(folder: Path) -> None:
    total = 0
    with contextlib.suppress(OSError):
        for path in sorted(folder.glob("*.prefix"), key=lambda path: -path.stat().st_mtime):
            total += path.stat().st_size
            if total > _KEPT_BYTES:
                path.unlink()
