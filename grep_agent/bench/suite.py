"""Pair the questions with the libraries that they are asked of, and check that they fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grep_agent.bench.gold import is_answered
from grep_agent.bench.novels import find_novels, list_novels
from grep_agent.bench.questions import Question, load_questions, raise_faults, shipped
from grep_agent.errors import BenchError
from grep_agent.fetch.download import checksum
from grep_agent.records import Progress
from library import LocationError, Shelf
from library.edited import Edit, EditedShelf
from library.names import find_work
from library.shelf import scan

DEFAULT_SUITE = "nautilus-16"
OPENING = "opening"
_OPENING_CHAPTERS = 10
_VERNE_SUITES = (DEFAULT_SUITE, "verne-dev", "verne-held-out")

Size = int | str


@dataclass(frozen=True)
class Corpus:
    """One library, named by its number of works or as "opening", and the questions for it."""

    size: Size
    shelf: Shelf
    questions: tuple[Question, ...]


@dataclass(frozen=True)
class Suite:
    """`texts` has the checksum of each file."""

    name: str
    questions: tuple[Question, ...]
    corpora: tuple[Corpus, ...]
    texts: dict[str, str]


def load_suite(source: str, texts: Path, sizes: str | None, progress: Progress) -> Suite:
    """`source` is a question file, or the name of one that is shipped."""
    is_shipped = source in (*_VERNE_SUITES, "samples") and not Path(source).is_file()
    path = shipped(f"questions/{source}.jsonl") if is_shipped else Path(source)
    questions = load_questions(path)
    wanted = _parse_sizes(sizes) if sizes else []
    files: list[str] | None = None
    if is_shipped and source == "samples":
        texts, files = shipped("texts"), list(dict.fromkeys(q.file for q in questions if q.file))
    elif is_shipped or _is_verne(questions, texts, wanted):
        novels = list_novels()
        _check_sizes(wanted, len(novels))
        novels = novels[: max((1 if s == OPENING else int(s) for s in wanted), default=None)]
        texts, files = find_novels(novels, texts, progress), [novel.file for novel in novels]

    def reading(done: int, total: int) -> None:
        progress("Reading the texts", done, total)

    books = scan(EditedShelf(texts, {}, files=files, progress=reading)).books
    if not books:
        raise BenchError(f"{texts} has no readable text; add some, or name another with --texts.")
    questions = _with_real_files(path, questions, texts, files, partial=bool(wanted))
    files = files or _needed_first([book.file for book in books], questions)
    _check_sizes(wanted, len(files))
    edits: dict[str, list[Edit]] = {}
    for question in questions:
        known = edits.setdefault(question.file, [])
        known += (edit for edit in question.edits if edit not in known)
    whole = EditedShelf(texts, edits, files=files)
    _check_questions(path, [q for q in questions if q.file in ("", *files)], whole)

    corpora = []
    for size in wanted or [len(files)]:
        shown = files[: 1 if size == OPENING else int(size)]
        chapters = _OPENING_CHAPTERS if size == OPENING else None
        is_whole = shown == files and not chapters
        shelf = whole if is_whole else EditedShelf(texts, edits, files=shown, chapters=chapters)
        asked = (q for q in questions if q.file in ("", *shown) and _fits(q, shelf, is_whole))
        corpora.append(Corpus(size, shelf, tuple(asked)))
        if not corpora[-1].questions:
            raise BenchError(f"No question is answered by --corpus {size}; choose a larger one.")
    checksums = {file: checksum(texts / file) for file in files if (texts / file).is_file()}
    return Suite(path.stem, tuple(questions), tuple(corpora), checksums)


def _fits(question: Question, shelf: Shelf, is_whole: bool) -> bool:
    try:
        scan(shelf).select(question.works)
    except LocationError:
        return False
    return is_whole or not question.answers or is_answered(question, shelf)


def _check_questions(path: Path, questions: Sequence[Question], shelf: EditedShelf) -> None:
    catalog = scan(shelf)
    faults = []
    for question in questions:
        unmatched = [
            edit[0] for edit in question.edits if (question.file, edit) not in shelf.matched
        ]
        try:
            catalog.select(question.works)
        except LocationError as error:
            faults.append((question.line, str(error).rstrip(".")))
            continue
        if unmatched:
            faults.append(
                (question.line, f'the edit of "{unmatched[0]}" matches nothing in {question.file}')
            )
        elif question.answers and not is_answered(question, shelf):
            faults.append(
                (question.line, f'the answer "{question.answers[0]}" is nowhere in the texts')
            )
    raise_faults(path, faults)


def _with_real_files(
    path: Path, questions: list[Question], texts: Path, files: list[str] | None, partial: bool
) -> list[Question]:
    """Name each file as the library does. A novel beyond the chosen sizes is no fault."""
    books = scan(EditedShelf(texts, {}, files=files)).books
    beyond = {novel.file for novel in list_novels()} if files and partial else set()
    resolved, faults = [], []
    for question in questions:
        try:
            is_kept = not question.file or question.file in beyond
            file = question.file if is_kept else find_work(books, question.file).file
            resolved.append(replace(question, file=file))
        except LocationError as error:
            faults.append((question.line, str(error).rstrip(".")))
    raise_faults(path, faults)
    return resolved


def _is_verne(questions: Sequence[Question], texts: Path, sizes: Sequence[Size]) -> bool:
    """Whether a file that was named by its path is meant for the novels too."""
    novels = [novel.file for novel in list_novels()]
    if sizes and all((texts / file).is_file() for file in novels):
        return True
    named = {question.file for question in questions if question.file}
    return bool(named) and named <= set(novels) and not any((texts / f).exists() for f in named)


def _needed_first(files: list[str], questions: Sequence[Question]) -> list[str]:
    return list(dict.fromkeys([*(q.file for q in questions if q.file), *files]))


def _parse_sizes(text: str) -> list[Size]:
    parts = [part.strip().lower() for part in text.split(",")]
    if not all(part == OPENING or (part.isdecimal() and int(part) > 0) for part in parts):
        raise BenchError(f'--corpus "{text}" is not understood; write it like opening,1,7,33.')
    return list(dict.fromkeys(part if part == OPENING else int(part) for part in parts))


def _check_sizes(sizes: Sequence[Size], most: int) -> None:
    if any(isinstance(size, int) and size > most for size in sizes):
        raise BenchError(f"There are only {most} works; give --corpus numbers from 1 to {most}.")
