"""List and fetch the files of a Hugging Face repository."""

import os
from pathlib import Path
from urllib.parse import quote

import httpx

from grep_agent.errors import DownloadError
from grep_agent.fetch.download import Remote, download
from grep_agent.fetch.network import http_client
from grep_agent.records import Progress


class RefusedError(DownloadError):
    """The hub answers, but not with this repository."""


def list_files(repository: str) -> dict[str, Remote]:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    try:
        with http_client(hub, timeout_s=60) as client:
            response = client.get(
                f"{hub}/api/models/{repository}/tree/main",
                params={"recursive": "true"},
                headers=_authorization(),
                follow_redirects=True,
            )
        if response.status_code in (401, 403, 404):
            raise RefusedError(
                f"The hub refuses {repository} ({response.status_code}); check the name, "
                "and set HF_TOKEN if the model is gated."
            )
        return {
            entry["path"]: Remote(
                f"{hub}/{repository}/resolve/main/{quote(entry['path'])}",
                entry["size"],
                entry.get("lfs", {}).get("oid"),
            )
            for entry in response.raise_for_status().json()
            if entry["type"] == "file"
        }
    except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
        cause = str(error).partition("\n")[0]
        raise DownloadError(
            f"{repository} is not on this machine and the hub cannot be reached ({cause}); "
            "connect once to download it."
        ) from None


def fetch(remote: Remote, target: Path, progress: Progress) -> None:
    if not target.exists():
        download(remote, target, progress, _authorization())


def _authorization() -> dict[str, str]:
    token = os.environ.get("HF_TOKEN")
    return {"Authorization": f"Bearer {token}"} if token else {}
