"""Read and validate a question file."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from grep_agent.errors import BenchError
from library.inner import Edit, UnreadableFileError, decode

_MAX_REPORTED = 10


@dataclass(frozen=True)
class Question:
    """Only `question` and `works` may reach the agent. No `answers` means: decline.

    With `all`, a right answer names a member of each of its parts.
    """

    id: str
    line: int
    question: str
    answers: tuple[str, ...]
    kind: str = ""
    original: tuple[str, ...] = ()
    works: tuple[str, ...] = ()
    file: str = ""
    edits: tuple[Edit, ...] = ()
    all: tuple[tuple[str, ...], ...] = ()

    @property
    def parts(self) -> tuple[tuple[str, ...], ...]:
        return self.all or (self.answers,)

    @property
    def accepted(self) -> str:
        """For a person to read."""
        return " + ".join(" | ".join(part) for part in self.parts) or "declining"

    @property
    def yes_or_no(self) -> str | None:
        """The word that a right answer starts with, if the question is of that kind."""
        said = {answer.strip(" .").lower() for answer in self.answers} & {"yes", "no"}
        return said.pop() if len(said) == 1 and not self.all else None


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


def chosen_by(slices: str, count: int) -> list[int]:
    """The indexes that a text such as "1-40", "41-" or "3,7-9" names, counting from 1."""
    chosen: set[int] = set()
    for part in slices.replace(" ", "").split(","):
        first, dash, last = part.partition("-")
        if not re.fullmatch(r"\d{1,9}(-\d{0,9})?|-\d{1,9}", part) or int(first or 1) < 1:
            raise BenchError(f'--only "{slices}" is not understood; write it like 1-40 or 41-.')
        end = int(last or count) if dash else int(first)
        chosen.update(range(int(first or 1) - 1, min(end, count)))
    if not chosen:
        raise BenchError(f"--only {slices} leaves no question; choose from 1-{count}.")
    return sorted(chosen)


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
    parts = fields.get("all") or []
    if not isinstance(parts, list) or not all(part or part == 0 for part in parts):
        raise ValueError('"all" must be a list of lists of texts, none of them empty')
    parts = [_texts({"all": part}, "all") for part in parts]
    if fields.get("answers") is None and not parts:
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
        answers=_texts(fields, "answers") or (parts[0] if parts else ()),
        kind=str(fields.get("kind") or ""),
        original=_texts(fields, "original"),
        works=_texts(fields, "work"),
        file=file,
        edits=tuple((old, new) for old, new in edits),
        all=tuple(parts),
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
