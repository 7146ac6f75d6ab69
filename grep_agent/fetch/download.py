"""Fetch one file: resumable, checked, and never half-written under its final name."""

import hashlib
import shutil
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import httpx

from grep_agent.errors import DownloadError
from grep_agent.fetch.network import http_client
from grep_agent.records import Progress

_ATTEMPTS = 4


@dataclass(frozen=True)
class Remote:
    """A file on a server, and what it must be."""

    url: str
    size: int
    sha256: str | None = None


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def require_space(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise DownloadError(
            f"{folder} needs {needed / 1e9:.1f} GB and has {free / 1e9:.1f} GB free; "
            "make room, or point XDG_CACHE_HOME at a larger disk."
        )


def download(
    remote: Remote, target: Path, progress: Progress, headers: Mapping[str, str] | None = None
) -> None:
    """Go on from `target.part` if an earlier attempt left one."""
    partial = target.with_name(f"{target.name}.part")
    for attempt in range(1, _ATTEMPTS + 1):
        resumed = partial.exists()
        try:
            _fetch_rest(remote, partial, progress, headers or {})
        except httpx.HTTPError as error:
            lasting = isinstance(error, httpx.ConnectError) or (
                isinstance(error, httpx.HTTPStatusError) and error.response.is_client_error
            )
            if lasting or attempt == _ATTEMPTS:
                cause = str(error).partition("\n")[0] or type(error).__name__
                raise DownloadError(
                    f"{target.name} could not be downloaded ({cause}); check the connection "
                    "and run the command again, which goes on where it stopped."
                ) from None
            time.sleep(attempt / 2)
            continue
        if partial.stat().st_size == remote.size and remote.sha256 in (None, checksum(partial)):
            partial.replace(target)
            return
        partial.unlink()
        if not resumed:
            break
    raise DownloadError(
        f"{remote.url} does not match its checksum; try again, or on another network."
    )


def _fetch_rest(
    remote: Remote, partial: Path, progress: Progress, headers: Mapping[str, str]
) -> None:
    have = partial.stat().st_size if partial.exists() else 0
    if have >= remote.size > 0:
        return
    wanted = {**headers, "Accept-Encoding": "identity"}
    if have:
        wanted["Range"] = f"bytes={have}-"
    with (
        http_client(remote.url, timeout_s=300) as client,
        client.stream("GET", remote.url, headers=wanted, follow_redirects=True) as response,
    ):
        response.raise_for_status()
        if response.status_code != httpx.codes.PARTIAL_CONTENT:
            have = 0
        with partial.open("ab" if have else "wb") as stream:
            for chunk in response.iter_bytes():
                have += stream.write(chunk)
                progress(f"Downloading {partial.stem}", have, remote.size)
                if have > remote.size:
                    return
