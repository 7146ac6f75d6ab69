"""The run folder: `run.json` for the settings, and `answers.jsonl` for one row an answer."""

import contextlib
import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from grep_agent.bench.questions import Question
from grep_agent.errors import BenchError
from grep_agent.model.protocol import Json

FORMAT = 1
Key = tuple[int | str, str, int]  # the corpus, the question's id and the repeat
_ROW_FIELDS = {"corpus", "question", "repeat", "seed", "result"}
_RESULT_FIELDS = {"status", "stop", "answer", "citations", "steps", "usage"}


@dataclass(frozen=True)
class Run:
    """`settings` must match for a run to go on, while `context` is only recorded."""

    folder: Path
    settings: Json
    context: Json
    questions: dict[str, Question]
    rows: dict[Key, Json]


def read_run(folder: Path) -> Run:
    """A later row replaces an earlier one, and a row that was cut short is passed over."""
    try:
        header = json.loads((folder / "run.json").read_bytes())
        if header["format"] > FORMAT:
            raise BenchError(f"{folder} was written by a newer grep-agent; upgrade to read it.")
        questions = {
            fields["id"]: Question(**{name: _frozen(value) for name, value in fields.items()})
            for fields in header["questions"]
        }
        run = Run(folder, header["settings"], header["context"], questions, {})
        answers = folder / "answers.jsonl"
        lines = answers.read_bytes().splitlines() if answers.exists() else []
    except OSError as error:
        raise BenchError(
            f"{folder} is not a run folder ({error.strerror}: run.json); name one that bench wrote."
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BenchError(
            f"{folder}/run.json is damaged; restore it, or use another --out."
        ) from None
    for line in lines:
        with contextlib.suppress(ValueError, TypeError):
            row = json.loads(line)
            is_whole = set(row) >= _ROW_FIELDS and set(row["result"]) >= _RESULT_FIELDS
            if is_whole and row["question"] in questions:
                run.rows[row["corpus"], row["question"], row["repeat"]] = row
    return run


@contextlib.contextmanager
def open_run(wanted: Run) -> Iterator[tuple[Run, Callable[[Json], None]]]:
    """Start or resume a run, alone. Gives what it holds so far, and a way to add a row."""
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
            if not (folder / "run.json").exists():
                _write_header(wanted)
            run = read_run(folder)
            _check_same(run, wanted)
            stream = stack.enter_context((folder / "answers.jsonl").open("a+b", buffering=0))
            if stream.tell() and stream.seek(-1, os.SEEK_END) >= 0 and stream.read(1) != b"\n":
                stream.write(b"\n")

        def append(row: Json) -> None:
            with _writing(folder):
                pending = memoryview(
                    json.dumps({**row, "context": wanted.context}).encode() + b"\n"
                )
                while pending:
                    pending = pending[stream.write(pending) :]
                os.fsync(stream.fileno())

        yield run, append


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
    answers = run.folder / "answers.jsonl"
    if answers.exists() and answers.stat().st_size:
        raise BenchError(f"{run.folder} has answers but no run.json; use another --out.")
    questions = [vars(question) for question in run.questions.values()]
    header = {
        "format": FORMAT,
        "settings": run.settings,
        "context": run.context,
        "questions": questions,
    }
    draft = run.folder / ".run.json"
    with draft.open("w", encoding="utf-8") as stream:
        json.dump(header, stream, indent=1)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(run.folder / "run.json")


def _check_same(run: Run, wanted: Run) -> None:
    settings = json.loads(json.dumps(wanted.settings))
    if changed := [name for name in settings if settings[name] != run.settings.get(name)]:
        raise BenchError(
            f"{run.folder} holds a run with other settings ({', '.join(changed)}); "
            "repeat its command to resume it, or use another --out."
        )


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
