"""List and fetch the files of a Hugging Face repository, with the user's login and mirror."""

import os
from pathlib import Path

from huggingface_hub import HfApi, get_token, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.hf_api import RepoFile

from grep_agent.errors import DownloadError
from grep_agent.fetch.download import Remote, download
from grep_agent.fetch.network import http_client
from grep_agent.records import Progress


def list_files(repository: str) -> dict[str, Remote]:
    api = HfApi(os.environ.get("HF_ENDPOINT", "").rstrip("/") or None)
    try:
        # The listing has no time limit, and retries for half a minute where there is no network.
        with http_client(api.endpoint, timeout_s=30) as client:
            client.head(api.endpoint)
        return {
            entry.path: Remote(
                hf_hub_url(repository, entry.path, endpoint=api.endpoint),
                entry.size,
                entry.lfs.sha256 if entry.lfs else None,
            )
            for entry in api.list_repo_tree(repository, recursive=True)
            if isinstance(entry, RepoFile)
        }
    except Exception as error:  # each release of huggingface_hub has its own HTTP client's errors
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            raise DownloadError(
                f"The hub refuses {repository} ({error.response.status_code}); check the name, "
                "and if the model is gated, run hf auth login or set HF_TOKEN."
            ) from None
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise DownloadError(
            f"{repository} is not on this machine and the hub cannot be reached ({cause}); "
            "connect once to download it."
        ) from None


def fetch(remote: Remote, target: Path, progress: Progress) -> None:
    """Not by huggingface_hub, which discards a stopped download."""
    if not target.exists():
        token = get_token()
        download(remote, target, progress, {"Authorization": f"Bearer {token}"} if token else {})
