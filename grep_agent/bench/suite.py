"""Pair the questions with the libraries that they are asked of, and check that they fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grep_agent.bench.gold import is_answered, is_worked_out
from grep_agent.bench.log import ANSWERS, HEADER, REPLIES, REPORT_FILES, read_settings
from grep_agent.bench.novels import find_novels, list_novels
from grep_agent.bench.questions import Question, chosen_by, load_questions, raise_faults, shipped
from grep_agent.errors import BenchError
from grep_agent.fetch.download import checksum
from grep_agent.records import Progress
from library import LocationError, Shelf
from library.inner import Book, Edit, EditedShelf, find_work, path_of, pinned, scan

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


def load_suite(
    source: str,
    texts: Path | Sequence[Path],
    sizes: str | None,
    progress: Progress,
    *,
    only: str | None = None,
    all_files: bool = False,
) -> Suite:
    """`source` is a question file, or the name of one that is shipped.

    `only` chooses questions by position. The others' edits still apply, so that every part of a
    set is asked of the same library.
    """
    is_shipped = source in (*_VERNE_SUITES, "samples") and not Path(source).is_file()
    path = shipped(f"questions/{source}.jsonl") if is_shipped else Path(source)
    questions = load_questions(path)
    chosen = chosen_by(only or "1-", len(questions))
    wanted = _parse_sizes(sizes) if sizes else []
    folders = [texts] if isinstance(texts, Path) else list(texts)
    files: list[str] | None = None
    if is_shipped and source == "samples":
        folders, files = [shipped("texts")], _needed_first([], questions)
    elif is_shipped or (len(folders) == 1 and _is_verne(questions, folders[0], wanted)):
        novels = list_novels()
        _check_sizes(wanted, len(novels))
        novels = novels[: max((1 if s == OPENING else int(s) for s in wanted), default=None)]
        folders, files = [find_novels(novels, folders[0], progress)], [n.file for n in novels]

    def reading(done: int, total: int) -> None:
        progress("Reading the texts", done, total)

    open_shelf = partial(EditedShelf, folders, all_files=all_files)
    unedited = open_shelf({}, files=files, progress=reading)
    paths = {book.file: path_of(unedited, book.file) for book in scan(unedited).books}
    books = [book for book in scan(unedited).books if not _gives_away(paths[book.file], path)]
    if not books:
        raise BenchError(
            f"{unedited} has no readable text; add some, or name another with --texts."
        )
    beyond = {novel.file for novel in list_novels()} if files and wanted else set()
    questions = _with_real_files(path, questions, books, beyond)
    files = files or _needed_first([book.file for book in books], questions)
    _check_sizes(wanted, len(files))
    edits: dict[str, list[Edit]] = {}
    for question in questions:
        known = edits.setdefault(question.file, [])
        known += (edit for edit in question.edits if edit not in known)
    questions = [questions[index] for index in chosen]
    whole = open_shelf(edits, files=set(files))
    _check_questions(path, [q for q in questions if q.file in ("", *files)], whole)

    corpora = []
    for size in wanted or [len(files)]:
        shown = files[: 1 if size == OPENING else int(size)]
        chapters = _OPENING_CHAPTERS if size == OPENING else None
        is_whole = shown == files and not chapters
        shelf = whole if is_whole else open_shelf(edits, files=set(shown), chapters=chapters)
        asked = (q for q in questions if q.file in ("", *shown) and (is_whole or _fits(q, shelf)))
        corpora.append(Corpus(size, shelf, tuple(asked)))
        if not corpora[-1].questions:
            raise BenchError(f"No question is answered by --corpus {size}; choose a larger one.")
    checksums = {file: checksum(paths[file]) for file in files if file in paths}
    name = path.resolve().parent.name if path.stem == "questions" else path.stem
    return Suite(name, tuple(questions), tuple(corpora), checksums)


def _gives_away(file: Path, questions: Path) -> bool:
    """Whether a file among the texts is the question file, or belongs to a run or a report."""
    if file.name in (HEADER, ANSWERS, REPLIES) and _is_run(file.parent):
        return True
    if file.name in REPORT_FILES and (file.parent / REPORT_FILES[-1]).exists():
        return True
    return file.exists() and file.samefile(questions)


def _is_run(folder: Path) -> bool:
    try:
        return bool(read_settings(folder))
    except BenchError:
        return (folder / HEADER).exists() and (folder / ANSWERS).exists()


def _fits(question: Question, shelf: Shelf) -> bool:
    try:
        scan(shelf).select(question.works)
    except LocationError:
        return False
    return _may_be_answered(question, shelf)


def _may_be_answered(question: Question, shelf: Shelf) -> bool:
    return not question.answers or is_worked_out(question) or is_answered(question, shelf)


def _check_questions(path: Path, questions: Sequence[Question], shelf: EditedShelf) -> None:
    steady = pinned(shelf)
    catalog = scan(steady)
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
        elif not _may_be_answered(question, steady):
            faults.append(
                (question.line, f'the answer "{question.answers[0]}" is nowhere in the texts')
            )
    raise_faults(path, faults)


def _with_real_files(
    path: Path, questions: list[Question], books: Sequence[Book], beyond: set[str]
) -> list[Question]:
    """Name each file as the library does. A novel `beyond` the chosen sizes is no fault."""
    resolved, faults = [], []
    known = {"", *beyond, *(book.file for book in books)}
    for question in questions:
        try:
            file = question.file if question.file in known else find_work(books, question.file).file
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
