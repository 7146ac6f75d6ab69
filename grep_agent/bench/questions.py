"""Read and validate a question file."""

import json
from dataclasses import dataclass
from pathlib import Path

from grep_agent.errors import BenchError
from library.edited import Edit
from library.errors import UnreadableFileError
from library.formats.encoding import decode

_MAX_REPORTED = 10


@dataclass(frozen=True)
class Question:
    """Only `question` and `works` may reach the agent. No `answers` means: decline."""

    id: str
    line: int
    question: str
    answers: tuple[str, ...]
    kind: str = ""
    original: tuple[str, ...] = ()
    works: tuple[str, ...] = ()
    file: str = ""
    edits: tuple[Edit, ...] = ()


def shipped(name: str) -> Path:
    """A file of `questions/` or `texts/`: in the package once installed, else in the checkout."""
    package = Path(__file__).parent.parent
    installed = package / "data" / name
    return installed if installed.exists() else package.parent / name


def load_questions(path: Path) -> list[Question]:
    """Raises BenchError with the number of each bad line."""
    try:
        text = decode(path.read_bytes())
    except (OSError, UnreadableFileError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not text"
        raise BenchError(
            f"{path} cannot be read ({cause}); give --questions a JSON Lines file."
        ) from None
    questions: dict[str, Question] = {}
    faults = []
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.strip().strip("\ufeff\x1a")):
            continue
        try:
            question = _parse(line, number)
            if question.id in questions:
                raise ValueError(
                    f'the id "{question.id}" is taken by line {questions[question.id].line}'
                )
            questions[question.id] = question
        except ValueError as error:
            faults.append((number, str(error)))
    raise_faults(path, faults)
    if not questions:
        raise BenchError(
            f'{path} is empty; add lines like {{"question": "...", "answers": ["..."]}}.'
        )
    return list(questions.values())


def raise_faults(path: Path, faults: list[tuple[int, str]]) -> None:
    if faults:
        listed = "; ".join(f"line {number}: {fault}" for number, fault in faults[:_MAX_REPORTED])
        more = f"; and {len(faults) - _MAX_REPORTED} more" if len(faults) > _MAX_REPORTED else ""
        raise BenchError(f"Correct {path} and run again: {listed}{more}.")


def _parse(line: str, number: int) -> Question:
    try:
        fields = json.loads(line)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"it is not one JSON object ({getattr(error, 'msg', error)})") from None
    if not isinstance(fields, dict):
        raise ValueError("it must be a JSON object, in braces")
    if not isinstance(fields.get("question"), str) or not fields["question"].strip():
        raise ValueError('"question" must be there, as text')
    if fields.get("answers") is None:
        raise ValueError('"answers" must be there, as a list: [] if the texts do not say')
    edits = fields.get("edits") or []
    if not isinstance(edits, list) or not all(map(_is_edit, edits)):
        raise ValueError('"edits" must be a list of ["old", "new"] pairs')
    file = fields.get("file") or ""
    if not isinstance(file, str) or (edits and not file):
        raise ValueError('"file" must name the work to edit')
    return Question(
        id=f"line-{number}" if fields.get("id") in (None, "") else str(fields["id"]),
        line=number,
        question=fields["question"].strip(),
        answers=_texts(fields, "answers"),
        kind=str(fields.get("kind") or ""),
        original=_texts(fields, "original"),
        works=_texts(fields, "work"),
        file=file,
        edits=tuple((old, new) for old, new in edits),
    )


def _is_edit(edit: object) -> bool:
    return (
        isinstance(edit, list)
        and len(edit) == 2
        and all(isinstance(text, str) and "\n" not in text for text in edit)
        and edit[0] != ""
    )


def _texts(fields: dict[str, object], name: str) -> tuple[str, ...]:
    """One value stands for a list of one, and a number for its digits."""
    value = fields.get(name)
    if value is None or (value == "" and name != "answers"):
        return ()
    items = value if isinstance(value, list) else [value]
    if not all(type(item) in (str, int, float) and str(item).strip() for item in items):
        raise ValueError(f'"{name}" must be a list of texts, none of them empty')
    return tuple(map(str, items))
