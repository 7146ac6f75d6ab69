"""A row for each work, a column for each question, and the asking that fills them."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from multiprocessing.pool import ThreadPool
from pathlib import Path

from grep_agent.errors import AgentError
from grep_agent.records import Answer
from grep_agent.session import check_askable
from grep_agent.table.cells import time_left
from grep_agent.table.store import CellStore, text_digest
from grep_agent.untrusted import encodable
from library import Shelf
from library.inner import Catalog, consult, path_of, pinned, scan

# From a question and the one file that may answer it.
Asker = Callable[[str, str], Answer]
_ERRORS_IN_A_ROW = 3  # then the fault is the model's, and not one work's


@dataclass(frozen=True)
class Row:
    """A cell is None until it has been asked."""

    work: str
    title: str
    file: str
    cells: list[Answer | None]


class Grid:
    """`leave_out` is the table's own file, which may lie among the texts."""

    def __init__(
        self,
        shelf: Shelf,
        questions: Sequence[str],
        works: Sequence[str] = (),
        leave_out: Path | None = None,
    ) -> None:
        self._shelf = shelf
        self._as_planned = pinned(shelf)
        self.questions = tuple(" ".join(encodable(question).split()) for question in questions)
        if not self.questions:
            raise AgentError("There is no question; give at least one.")
        for question in self.questions:
            check_askable(self._as_planned, question, works)
        catalog = scan(self._as_planned)
        own_file = leave_out.resolve() if leave_out and leave_out.exists() else None
        self.rows = tuple(
            Row(book.id, book.outline.title, book.file, [None] * len(self.questions))
            for book in catalog.select(works)
            if not own_file or path_of(shelf, book.file).resolve() != own_file
        )
        if not self.rows:
            raise AgentError(f"{leave_out} is the only work to ask; give --out another name.")
        folders = {row.file.rpartition("/")[0] for row in self.rows if row.file not in works}
        self.skipped = tuple(
            each for each in catalog.skipped if not works or each.file.rpartition("/")[0] in folders
        )
        self.size = len(self.rows) * len(self.questions)
        self.done = 0
        self._digests: dict[str, str] = {}
        self._mean_s: float | None = None

    def recall(self, store: CellStore) -> None:
        """Fill in the cells that were asked before, of the same text."""

        def digests(catalog: Catalog) -> dict[str, str]:
            files = {row.file for row in self.rows}
            return {book.file: text_digest(book) for book in catalog.books if book.file in files}

        self._digests = consult(self._shelf, digests)
        for row in self.rows:
            for column, question in enumerate(self.questions):
                if answer := store.fetch(self._key(row), question):
                    row.cells[column] = _renamed(answer, row)
                    self.done += 1

    def fill(self, ask: Asker, store: CellStore, jobs: int = 1) -> Generator[Answer]:
        """Ask the empty cells, and yield each once it is stored. `recall` comes first."""

        def answer(place: tuple[Row, int]) -> Answer:
            row, column = place
            # The other files of the folder are no concern of this cell.
            cell = replace(ask(self.questions[column], row.file), skipped=())
            if cell.stop != "cancelled":
                row.cells[column] = cell
            if self._is_unchanged(row):
                store.keep(self._key(row), self.questions[column], cell)
            return cell

        empty = [(row, n) for row in self.rows for n, cell in enumerate(row.cells) if not cell]
        errors, spent_s = 0, 0.0
        for asked, cell in enumerate(_each(answer, empty, jobs), 1):
            if cell.stop == "cancelled":
                return
            self.done += 1
            spent_s += cell.usage.seconds
            self._mean_s = spent_s / asked / jobs
            yield cell
            errors = errors + 1 if cell.stop == "error" else 0
            if errors == _ERRORS_IN_A_ROW and self.done < self.size:
                raise AgentError(f"{cell.error} The finished cells are kept.")

    def progress(self, with_time: bool = True) -> str:
        count = f"{self.done:,} of {self.size:,} cells"
        if not with_time or self._mean_s is None or self.done == self.size:
            return count
        return f"{count}, {time_left(self._mean_s * (self.size - self.done))}"

    def _key(self, row: Row) -> tuple[str, str]:
        return str(path_of(self._shelf, row.file)), self._digests.get(row.file, "")

    def _is_unchanged(self, row: Row) -> bool:
        def digests(catalog: Catalog) -> list[str]:
            return [text_digest(book) for book in catalog.books if book.file == row.file]

        return consult(self._shelf, digests) == [self._digests.get(row.file)]


def _each(
    answer: Callable[[tuple[Row, int]], Answer], places: list[tuple[Row, int]], jobs: int
) -> Iterator[Answer]:
    if jobs == 1:  # in this thread, where Ctrl-C also stops a download
        yield from map(answer, places)
    else:
        with ThreadPool(jobs) as pool:  # unlike an executor, it does not make Ctrl-C wait
            yield from pool.imap_unordered(answer, places)


def _renamed(answer: Answer, row: Row) -> Answer:
    """A work's id and file name depend on its neighbours, and on the folder that was opened."""
    work, file = row.work, row.file
    guess = answer.guess and replace(
        answer.guess,
        citations=tuple(replace(c, work=work, file=file) for c in answer.guess.citations),
    )
    return replace(
        answer,
        citations=tuple(replace(c, work=work, file=file) for c in answer.citations),
        nearest=tuple(replace(hit, work=work, file=file) for hit in answer.nearest),
        guess=guess,
    )
