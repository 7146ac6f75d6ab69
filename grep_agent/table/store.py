"""Finished cells on disk, one small file each, named after all that decides the answer."""

import hashlib
import json
import os
import tempfile
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter

from grep_agent.errors import AgentError
from grep_agent.model.local.weights import DEFAULT_MODEL
from grep_agent.model.opening import open_model
from grep_agent.records import Answer
from grep_agent.session import Session, fingerprint
from grep_agent.table.cells import kind_of
from library.inner import PARTS, Book, cache_folder, make_private_folder

FORMAT = 1
_ANSWER = TypeAdapter(Answer)


class CellStore:
    """A work is known by its path and its `text_digest`. With `fresh`, nothing is recalled."""

    def __init__(
        self, session: Session, url: str | None, model: str | None, *, fresh: bool = False
    ) -> None:
        self._folder = cache_folder("cells")
        self._settings = [_model_identity(url, model), fingerprint(session)]
        self._fresh = fresh

    def fetch(self, work: tuple[str, str], question: str) -> Answer | None:
        """None also for a damaged file, which asking again replaces."""
        if self._fresh:
            return None
        try:
            stored = json.loads(self._path(work, question).read_bytes())
            return _ANSWER.validate_python(stored["answer"]) if stored["format"] == FORMAT else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def keep(self, work: tuple[str, str], question: str, answer: Answer) -> None:
        """Unless a budget or a fault cut it short: then it is asked again."""
        if kind_of(answer) in ("unfinished", "error"):
            return
        try:
            descriptor, draft = tempfile.mkstemp(dir=make_private_folder(self._folder))
            with os.fdopen(descriptor, "w", encoding="ascii") as stream:
                json.dump({"format": FORMAT, "answer": asdict(answer)}, stream)
            Path(draft).replace(self._path(work, question))
        except OSError as error:
            raise AgentError(
                f"Finished cells cannot be kept in {self._folder} ({error.strerror}); "
                "put that right, or set XDG_CACHE_HOME to another folder."
            ) from None

    def _path(self, work: tuple[str, str], question: str) -> Path:
        key = json.dumps([self._settings, work, question], sort_keys=True)
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()}.json"


def text_digest(book: Book) -> str:
    """Of what was read, so that saving a file again with no change keeps its cells."""
    outline = book.outline
    shape = outline.title, outline.headings, outline.chapter_starts
    digest = hashlib.sha256(json.dumps(shape).encode())
    for part in PARTS:
        digest.update(book.load(part))
    return digest.hexdigest()


def _model_identity(url: str | None, model: str | None) -> str:
    """Without loading the model, which a finished table does not need."""
    if url and not model:
        with open_model(url, None) as served:
            return served.name()
    if model and not url and (weights := Path(model).expanduser()).is_file():
        return f"{weights.name}, {weights.stat().st_size} bytes"
    return model or DEFAULT_MODEL
