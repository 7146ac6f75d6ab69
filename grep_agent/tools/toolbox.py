"""The four functions as a model sees them. The docstrings here are written for it to read."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

import library
from grep_agent.evidence.passage import Evidence, Passage
from grep_agent.model.protocol import Call, Json
from grep_agent.records import Step
from grep_agent.tools.schema import CallError, bind, describe
from grep_agent.untrusted import for_prompt
from library import Hit, Hits, LibraryError, LocationError, Paragraph, Reading, Shelf, Work
from library.names import find_work
from library.shelf import scan

_MAX_LISTED = 400
_MAX_COUNTED_WORKS = 40


class Search(Protocol):
    """Hybrid search, which has the shape of ranked grep. `name` tells its models."""

    name: str

    def __call__(self, shelf: Shelf, query: str, *, works: Sequence[str], limit: int) -> Hits: ...


class Toolbox:
    """The tools of one question. Nothing outside `works`, if any are named, can be reached."""

    exact_hits = 20
    ranked_hits = 8
    read_chars = 12_000

    def __init__(self, shelf: Shelf, works: Sequence[str] = (), search: Search | None = None):
        self.shelf = shelf
        self.evidence = Evidence()
        catalog = scan(shelf)
        self.skipped = catalog.skipped
        self.scope = tuple(book.id for book in catalog.select(works)) if works else ()
        self.question = ""
        self.finder = "search" if search else "grep"  # the tool that `best` stands for
        self._hybrid = search
        self._summary = ""

    def functions(self) -> list[Callable[..., str]]:
        four: list[Callable[..., str]] = [self.list_works, self.list_chapters, self.grep, self.read]
        return [*four, self.search] if self._hybrid else four

    def schemas(self) -> list[Json]:
        return [describe(function) for function in self.functions()]

    def run(self, call: Call) -> Step:
        """A mistake comes back as text, so that the model can correct it."""
        tools = {tool.__name__.replace("_", ""): tool for tool in self.functions()}
        tool = tools.get(call.name.lower().replace("_", "").replace("-", ""))
        arguments = dict(call.arguments or {})
        try:
            if call.arguments is None:
                raise CallError("The call is not valid JSON; write it again.")
            if tool is None:
                names = ", ".join(tool.__name__ for tool in self.functions())
                raise CallError(f"There is no such tool; use one of {names}.")
            arguments = bind(tool, arguments)
            text = tool(**arguments)
        except (CallError, LibraryError) as error:
            return Step("tool", call.name, str(error), arguments, for_prompt(f"Error: {error}"))
        return Step("tool", tool.__name__, self._summary, arguments, for_prompt(text))

    def list_works(self) -> str:
        """List the works of the library."""
        works = self.works()
        lines = [f"{work.title} ({work.id}), chapters: {work.chapters}" for work in works]
        return self._facts(counted(len(works), "work"), lines)

    def list_chapters(self, work: str) -> str:
        """List the chapters of a work."""
        chapters = library.list_chapters(self.shelf, self._within_scope(work))
        lines = [f"{c.number}. {c.title} ({c.paragraphs} paragraphs)" for c in chapters]
        return self._facts(counted(len(chapters), "chapter"), lines)

    def grep(self, pattern: str, work: str = "", ranked: bool = False) -> str:
        """Find a word, phrase or regular expression, ignoring case and accents. With ranked, get
        the best passages for loose words."""
        limit = self.ranked_hits if ranked else self.exact_hits
        works = self._scope_of(work)
        return self._show_hits(
            library.grep(self.shelf, pattern, works=works, limit=limit, ranked=ranked)
        )

    def read(self, work: str, chapter: int, start: int = 1, offset: int = 0) -> str:
        """Read up to 30 paragraphs of a chapter, from paragraph start."""
        work = self._within_scope(work)
        reading = library.read(
            self.shelf, work, chapter, start, offset=offset, max_chars=self.read_chars
        )
        self._summary = f"{reading.title}, {counted(len(reading.paragraphs), 'paragraph')}"
        passages = (Passage.of_paragraphs(reading, run) for run in self._runs(reading.paragraphs))
        return f"{self.show(passages)}\n\n{_way_on(reading)}"

    def search(self, query: str, work: str = "") -> str:
        """Find passages by meaning, whatever their words or language."""
        return self._show_hits(self.best(query, self.ranked_hits, self._scope_of(work)))

    def works(self) -> list[Work]:
        works = library.list_works(self.shelf).works
        return [work for work in works if not self.scope or work.id in self.scope]

    def best(self, query: str, limit: int, works: Sequence[str] = ()) -> Hits:
        """From hybrid search if it is on, and else from ranked grep."""
        works = works or self.scope
        if self._hybrid:
            return self._hybrid(self.shelf, query, works=works, limit=limit)
        return library.grep(self.shelf, query, works=works, limit=limit, ranked=True)

    def show(self, passages: Iterable[Passage]) -> str:
        """Each passage under its location. A title stands for its work, if no other has it."""
        titles = Counter(work.title for work in self.works())
        shown = []
        for passage in passages:
            start = passage.start
            work = start.title if titles[start.title] == 1 else f"{start.title} ({start.work})"
            place = f"{work}, ch. {start.chapter} §{start.paragraph}"
            shown.append(f"{self._label(passage, place)}\n{passage.text}")
        return "\n\n".join(shown)

    def _label(self, passage: Passage, place: str) -> str:
        return place

    def _runs(self, paragraphs: tuple[Paragraph, ...]) -> Iterable[tuple[Paragraph, ...]]:
        return ((paragraph,) for paragraph in paragraphs)

    def _show_hits(self, found: Hits, hits: Iterable[Hit] | None = None, note: str = "") -> str:
        passages = [Passage.of_hit(hit) for hit in (found.hits if hits is None else hits)]
        if found.counts:
            most = sorted(found.counts, key=lambda count: -count.paragraphs)[:_MAX_COUNTED_WORKS]
            summary = f"{counted(found.total, 'hit')} in {counted(len(found.counts), 'work')}"
            head = self._facts(summary, [f"{count.title}: {count.paragraphs}" for count in most])
        else:
            head = self._summary = note + (
                counted(len(passages), "passage") if passages else "no hit"
            )
        return f"{head}\n\n{self.show(passages)}".strip()

    def _facts(self, summary: str, lines: list[str]) -> str:
        self._summary = summary
        rest = [f"and {len(lines) - _MAX_LISTED} more"] if len(lines) > _MAX_LISTED else []
        self.evidence.facts.append("\n".join([f"{summary}:", *lines[:_MAX_LISTED], *rest]))
        return self.evidence.facts[-1]

    def _scope_of(self, work: str) -> tuple[str, ...]:
        return (self._within_scope(work),) if work else self.scope

    def _within_scope(self, work: str) -> str:
        books = [book for book in scan(self.shelf).books if not self.scope or book.id in self.scope]
        try:
            return find_work(books, work).id
        except LocationError:
            if not work.endswith(")"):
                raise
            return find_work(books, work.rpartition("(")[2]).id  # "Title (id)", as it was shown


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _way_on(reading: Reading) -> str:
    if not (following := reading.next):
        return "End of the work."
    offset = f", offset {following.offset}" if following.offset else ""
    return f"To go on: chapter {following.chapter}, start {following.start}{offset}."
