"""Copy a dropped file into the library, never over another."""

import filecmp
import re
import secrets
from collections.abc import AsyncIterator
from itertools import count
from pathlib import Path

from starlette.concurrency import run_in_threadpool

from grep_agent.errors import AgentError

MAX_UPLOAD_BYTES = 200_000_000
_MAX_NAME_BYTES = 240  # room for " (2)" within the usual 255
# What any common system forbids in a name, or takes for a part of a path.
_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f<>:"|?*]')


class TooLargeError(AgentError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} is over the page's limit of {MAX_UPLOAD_BYTES // 10**6} MB; "
            "copy it into the folder yourself."
        )


async def receive(folder: Path, name: str, size: int, chunks: AsyncIterator[bytes]) -> Path:
    """`size` is what the sender declared. The file gets its name only once it is whole."""
    if not name.strip() or name[0] == "." or re.search(r"[/\\]", name):
        raise AgentError(f'"{name}" is a path or a hidden name; rename the file and drop it again.')
    if len(name.encode()) > _MAX_NAME_BYTES:
        raise AgentError("The file's name is too long; shorten it and drop the file again.")
    if size > MAX_UPLOAD_BYTES:
        raise TooLargeError(name)
    draft = folder / f".upload-{secrets.token_hex(8)}"  # hidden, so not yet a work
    try:
        with draft.open("xb") as stream:
            async for chunk in chunks:
                if stream.tell() + len(chunk) > MAX_UPLOAD_BYTES:
                    raise TooLargeError(name)
                stream.write(chunk)
        return await run_in_threadpool(_settle, draft, folder / _FORBIDDEN.sub("-", name))
    except OSError as error:
        raise AgentError(
            f"{name} was not copied into {folder} ({error.strerror}); put that right and drop it "
            "again."
        ) from None
    finally:
        if draft.exists():
            draft.unlink()


def _settle(draft: Path, wanted: Path) -> Path:
    """Take the first free name, unless the very same file is already there."""
    numbered = (wanted.with_stem(f"{wanted.stem} ({number})") for number in count(2))
    path = wanted
    while True:
        try:
            path.touch(exist_ok=False)  # claims the name in one step
        except FileExistsError:
            if path.is_file() and filecmp.cmp(path, draft, shallow=False):
                return path
            path = next(numbered)
        else:
            return draft.replace(path)
