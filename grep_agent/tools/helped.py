"""The same tools with help from code: passage ids, relevant hits first, and no dead ends."""

import contextlib
from collections.abc import Iterable
from functools import wraps

import library
from grep_agent.evidence.passage import Passage
from grep_agent.tools.toolbox import Toolbox
from library import Hit, Paragraph, PatternError
from library.fold import fold
from library.rank.terms import terms_of
from library.rank.weights import Weights
from library.sentences import PASSAGE_CHARS

_HITS_COMPARED = 300


class HelpedToolbox(Toolbox):
    """Results are short, since a CPU reads a thousand tokens in half a minute."""

    exact_hits = 8
    ranked_hits = 5
    read_chars = 4000

    @wraps(Toolbox.grep, assigned=("__doc__",))
    def grep(self, pattern: str, work: str = "", ranked: bool = False) -> str:
        if ranked:
            return super().grep(pattern, work, ranked)
        works = self._scope_of(work)
        found = library.grep(self.shelf, pattern, works=works, limit=_HITS_COMPARED)
        if found.total:
            return self._show_hits(found, self._most_relevant(found.hits))
        with contextlib.suppress(PatternError):
            found = library.grep(
                self.shelf, pattern, works=works, limit=self.ranked_hits, ranked=True
            )
        return self._show_hits(found, note="no exact hit; closest: " if found.hits else "")

    def _most_relevant(self, hits: tuple[Hit, ...]) -> list[Hit]:
        """Those that have most of the question's rarer words."""
        texts = {hit: fold(f"{hit.title} {hit.snippet}") for hit in hits}
        scores = dict.fromkeys(hits, 0.0)
        for term in terms_of(self.question, Weights()):
            holders = [hit for hit, text in texts.items() if term.expression.search(text)]
            for hit in holders:
                scores[hit] += len(holders) ** -0.25
        return sorted(hits, key=lambda hit: -scores[hit])[: self.exact_hits]

    def _label(self, passage: Passage, place: str) -> str:
        return f"Passage {self.evidence.add(passage)}: {place}{passage.heading_for(self.question)}"

    def _runs(self, paragraphs: tuple[Paragraph, ...]) -> Iterable[tuple[Paragraph, ...]]:
        """Short paragraphs share an id, as a line of dialogue means little by itself."""
        run: tuple[Paragraph, ...] = ()
        for paragraph in paragraphs:
            if run and sum(len(each.text) for each in (*run, paragraph)) > PASSAGE_CHARS:
                yield run
                run = ()
            run += (paragraph,)
        yield run
