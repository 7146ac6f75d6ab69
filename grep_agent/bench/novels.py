"""The study's 33 novels: listed in the package, and found or downloaded by checksum."""

import csv
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grep_agent.bench.questions import shipped
from grep_agent.errors import BenchError, DownloadError
from grep_agent.fetch.download import Remote, checksum, download
from grep_agent.records import Progress
from library.inner import cache_folder, make_private_folder

MIRROR_VARIABLE = "GREP_AGENT_NOVELS_URL"


@dataclass(frozen=True)
class Novel:
    """A file, pinned to a commit of its public repository."""

    file: str
    remote: Remote


def list_novels() -> list[Novel]:
    """In the order in which they join the library."""
    root = os.environ.get(MIRROR_VARIABLE, "https://raw.githubusercontent.com").rstrip("/")
    with shipped("questions/verne-novels.tsv").open(encoding="utf-8") as table:
        return [
            Novel(
                row["file"],
                Remote(
                    f"{root}/{row['source_repo']}/{row['source_commit']}/{row['source_path']}",
                    int(row["bytes"]),
                    row["sha256"],
                ),
            )
            for row in csv.DictReader(table, delimiter="\t")
        ]


def find_novels(novels: Sequence[Novel], texts: Path, progress: Progress) -> Path:
    """`texts` if it has them all; else the cache, filled from `texts` and the network."""
    if all((texts / novel.file).is_file() for novel in novels):
        return texts
    folder = make_private_folder(cache_folder("novels"))
    missing = [novel for novel in novels if not _is_intact(folder / novel.file, novel)]
    for done, novel in enumerate(missing):
        progress("Downloading the novels", done, len(missing))
        if _is_intact(texts / novel.file, novel):
            (folder / novel.file).write_bytes((texts / novel.file).read_bytes())
            continue
        try:
            download(novel.remote, folder / novel.file, lambda task, done, total: None)
        except DownloadError as error:
            raise BenchError(
                f"{str(error).partition(';')[0]}; connect and run again, give --texts a folder "
                "that has the Verne novels, or try --questions samples, which needs no download."
            ) from None
    progress("Downloading the novels", len(missing), len(missing))
    return folder


def _is_intact(path: Path, novel: Novel) -> bool:
    return path.is_file() and checksum(path) == novel.remote.sha256
