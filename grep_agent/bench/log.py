"""The run folder: its settings, one row an answer, and one row a reply of the model."""

import contextlib
import hashlib
import json
import os
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from grep_agent.bench import shapes
from grep_agent.bench.questions import Question
from grep_agent.errors import BenchError
from grep_agent.model.protocol import Json

FORMAT = 2
HEADER, ANSWERS, REPLIES = "run.json", "answers.jsonl", "replies.jsonl"
# Every report has the last of these, by which it is told from a user's own report.md.
REPORT_FILES = (
    "report.md",
    "report.html",
    "right-against-wrong.svg",
    "accuracy-by-tokens.svg",
    "accuracy-by-size.svg",
)
Key = tuple[int | str, str, int]  # the corpus, the question's id and the repeat


@dataclass(frozen=True)
class Run:
    """`settings` must match for a run to go on, while `context` is only recorded.

    `damaged` counts the rows that could not be read.
    """

    folder: Path
    settings: Json
    context: Json
    questions: dict[str, Question]
    rows: dict[Key, Json]
    format: int = FORMAT
    damaged: int = 0


def read_settings(folder: Path) -> Json:
    return dict(_read_header(folder)["settings"])


def read_run(folder: Path) -> Run:
    """A later row replaces an earlier one, and a row that is damaged is passed over."""
    header = _read_header(folder)
    known = Question.__dataclass_fields__
    questions = {
        fields["id"]: Question(**{name: frozen(fields[name]) for name in fields if name in known})
        for fields in header["questions"]
    }
    lines = list(read_lines(folder / ANSWERS))
    whole = [row for row in lines if shapes.is_row(row) and row["question"] in questions]
    rows = {(row["corpus"], row["question"], row["repeat"]): row for row in whole}
    settings, context = header["settings"], header["context"]
    return Run(
        folder, settings, context, questions, rows, header["format"], len(lines) - len(whole)
    )


def read_lines(path: Path) -> Iterator[Any]:
    """Each line's JSON, or None where it has none, as when a kill cut it short."""
    try:
        lines = path.read_bytes().splitlines() if path.exists() else []
    except OSError as error:
        raise BenchError(f"{path} cannot be read ({error.strerror}); restore it.") from None
    for line in filter(bytes.strip, lines):
        try:
            yield json.loads(line)
        except (ValueError, RecursionError):
            yield None


@contextlib.contextmanager
def open_run(wanted: Run) -> Iterator[Run]:
    """Start or resume a run, alone. Gives what it holds so far."""
    folder = wanted.folder
    with contextlib.ExitStack() as stack:
        with _writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(folder / ".lock", blocking=False))
            except Timeout:
                raise BenchError(
                    f"Another bench is running in {folder}; wait for it, or use another --out."
                ) from None
            if not (folder / HEADER).exists():
                _write_header(wanted)
        run = read_run(folder)
        _check_same(run, wanted)
        yield run


@contextlib.contextmanager
def appending(path: Path) -> Iterator[Callable[[Json], None]]:
    """A way to add lines from any thread. Each is on the disk when the call returns."""
    lock = threading.Lock()
    with contextlib.ExitStack() as stack:
        with _writing(path.parent):
            stream = stack.enter_context(path.open("a+b", buffering=0))
            if stream.tell() and stream.seek(-1, os.SEEK_END) >= 0 and stream.read(1) != b"\n":
                stream.write(b"\n")

        def append(line: Json) -> None:
            pending = memoryview(json.dumps(line).encode() + b"\n")
            with lock, _writing(path.parent):
                while pending:
                    pending = pending[stream.write(pending) :]
                os.fsync(stream.fileno())

        yield append


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def _read_header(folder: Path) -> Json:
    try:
        header: Json = json.loads((folder / HEADER).read_bytes())
        if header["format"] > FORMAT:
            raise BenchError(f"{folder} was written by a newer grep-agent; upgrade to read it.")
        if shapes.is_header(header):
            return header
    except OSError as error:
        raise BenchError(
            f"{folder} is not a run folder ({error.strerror}: {HEADER}); name one that bench wrote."
        ) from None
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise BenchError(f"{folder / HEADER} is damaged; restore it, or run into another --out.")


@contextlib.contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BenchError(
            f"{folder} cannot be written ({error.strerror}); put that right and run the same "
            "command again, which keeps the finished answers."
        ) from None


def _write_header(run: Run) -> None:
    answers = run.folder / ANSWERS
    if answers.exists() and answers.stat().st_size:
        raise BenchError(f"{run.folder} has answers but no {HEADER}; use another --out.")
    questions = [vars(question) for question in run.questions.values()]
    header = {
        "format": FORMAT,
        "settings": run.settings,
        "context": run.context,
        "questions": questions,
    }
    draft = run.folder / f".{HEADER}"
    with draft.open("w", encoding="utf-8") as stream:
        json.dump(header, stream, indent=1)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(run.folder / HEADER)


def _check_same(run: Run, wanted: Run) -> None:
    """An older format is only ever reported, so what it says of the agent need not match."""
    settings = json.loads(json.dumps(wanted.settings))
    names = set(settings) if run.format == FORMAT else set(run.settings) - {"prompts"}
    names.discard("suite")  # only a name: "questions" has their checksum
    if changed := sorted(name for name in names if settings.get(name) != run.settings.get(name)):
        raise BenchError(
            f"{run.folder} holds a run with other settings ({', '.join(changed)}); "
            "repeat its command to resume it, or use another --out."
        )
