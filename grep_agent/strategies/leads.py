"""The searches that code makes on the model's behalf."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise

from grep_agent import prompts
from grep_agent.evidence.passage import Passage
from grep_agent.loop import Inquiry
from grep_agent.records import Step
from grep_agent.strategies.reading import do_task
from grep_agent.tools.toolbox import counted
from grep_agent.untrusted import for_prompt
from library import LocationError, PatternError
from library.fold import fold
from library.language import language_votes, words
from library.names import find_work
from library.shelf import scan

_IN = r"(?:in|dans|en|according to|selon|d'apres) (?:the (?:novel|book) |le (?:roman|livre) )?"
_SOURCE = re.compile(rf"^{_IN}([^,:]+)[,:]|\b{_IN}([^,:?]+)\?*$")
_SAMPLE_BYTES = 3000
_LANGUAGE_SAMPLES = 3
_FEWEST_VOTES = 4


class Leads:
    """The best passages for the question, handed out in batches of the given sizes."""

    def __init__(self, inquiry: Inquiry, batches: Sequence[int]) -> None:
        self._inquiry = inquiry
        self._bounds = list(pairwise([0, *accumulate(batches)]))
        self._limit = sum(batches)
        self.query = inquiry.question
        self.is_sourced = False
        self.ranked = self._search()
        self.language = self._foreign_language()
        if self.language and inquiry.model.is_small():  # a large one greps in any language
            self._translate(self.language)

    def __iter__(self) -> Iterator[tuple[str, list[Passage]]]:
        """Each batch as the model is to see it, and its passages."""
        tools = self._inquiry.tools
        for start, end in self._bounds:
            passages = self.ranked[start:end]
            if start and not passages:
                return
            if self._inquiry.model.is_small():  # its conversations are apart, and count from 1
                tools.evidence.passages.clear()
            yield present(self._inquiry, tools.finder, self.query, passages, start), passages

    def _search(self) -> list[Passage]:
        try:
            hits = self._inquiry.tools.best(self.query, self._limit, self._source()).hits
        except PatternError:
            return []
        return [Passage.of_hit(hit) for hit in hits]

    def _source(self) -> list[str]:
        """The work that the question says to look in. A sequel may tell the same tale otherwise."""
        tools = self._inquiry.tools
        books = [book for book in scan(tools.shelf).select(tools.scope) if book.chapter_count > 1]
        for phrase in filter(None, chain(*_SOURCE.findall(fold(self.query)))):
            with contextlib.suppress(LocationError):
                book = find_work(books, phrase)
                if names_work(phrase, book.outline.title):
                    self.is_sourced = True
                    return [book.id]
        return []

    def _foreign_language(self) -> str | None:
        """The language of the likeliest texts, if the question is in another."""
        catalog = scan(self._inquiry.tools.shelf)
        asked = language_votes(self.query)
        likely = [passage.start.work for passage in self.ranked[:1]]
        books = catalog.select(likely or self._inquiry.tools.scope)
        for book in sorted(books, key=lambda book: -len(book.folded))[:_LANGUAGE_SAMPLES]:
            middle = max(len(book.folded) - _SAMPLE_BYTES, 0) // 2
            sample = book.folded[middle : middle + _SAMPLE_BYTES].decode(errors="ignore")
            language, votes = language_votes(sample).most_common(1)[0]
            if votes >= _FEWEST_VOTES and max(asked.values()) > 2 * asked[language]:
                unknown = [
                    word for word in words(self.query) if f" {word} ".encode() not in book.folded
                ]
                if len(unknown) * 3 > len(words(self.query)):
                    return language
        return None

    def _translate(self, language: str) -> None:
        task = prompts.translation_task(language)
        reply = do_task(self._inquiry, task, for_prompt(self.query), 40 + len(self.query) // 2)
        as_asked = self.ranked
        self.query = reply.text.partition("\n")[0]
        # The translation may have bent a name, so the best of the first search stays in play.
        translated = self._search()
        places = {(passage.start.work, passage.start.chapter) for passage in translated}
        spare = [
            p
            for p in as_asked[:1]
            if (p.start.work, p.start.chapter) not in places and not self.is_sourced
        ]
        last_batch, _ = self._bounds[-1]
        self.ranked = [*translated[:last_batch], *spare, *translated[last_batch:]][: self._limit]


def names_work(question: str, title: str) -> bool:
    """Whether the question has at least half of the title's longer words, and two if it can."""
    wanted = {word for word in words(title) if len(word) > 3} or set(words(title))
    named = len(wanted & set(words(question)))
    return named * 2 >= len(wanted) and named >= min(len(wanted), 2) > 0


def present(
    inquiry: Inquiry, tool: str, query: str, passages: Sequence[Passage], skipped: int = 0
) -> str:
    """Show passages that code has found. It counts as a tool call."""

    def step() -> Step:
        summary = counted(len(passages), "more passage" if skipped else "passage")
        arguments = {"pattern": query, "ranked": True} if tool == "grep" else {"query": query}
        text = for_prompt(inquiry.tools.show(passages))
        return Step("tool", tool, summary if passages else "no hit", arguments, text)

    return inquiry.use(step)
