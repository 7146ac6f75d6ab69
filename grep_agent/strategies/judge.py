"""Find a reply in the passages, or refuse it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import library
from grep_agent.evidence.check import Checker, is_yes_or_no
from grep_agent.evidence.cite import Citer
from grep_agent.evidence.passage import Passage
from grep_agent.evidence.reply import Draft, sentences
from grep_agent.loop import Inquiry
from grep_agent.model.protocol import Reply
from grep_agent.records import Citation, Claim, Step


@dataclass(frozen=True)
class Accepted:
    """A claim, and the whole passages that it rests on."""

    claim: Claim
    passages: tuple[Passage, ...]


class Judge:
    """Each method that refuses notes why as a step, and keeps the reason in `problem`."""

    def __init__(self, inquiry: Inquiry, query: str, *, is_foreign: bool) -> None:
        self._inquiry = inquiry
        self._is_foreign = is_foreign
        self._checker = Checker(inquiry.question, self._is_ordinary)
        self.citer = Citer(inquiry.tools.shelf, self._checker, query)
        self.problem = ""
        self.lacking = ""  # the names and numbers of the last reply that no passage has

    def ground(self, reply: Reply, *, is_prose: bool) -> Accepted | None:
        """Find each sentence of the reply in the passages, or refuse it. No model is asked."""
        self.lacking = ""
        drafts = sentences(reply.text)
        if reply.cut_off:
            drafts = drafts[:-1]
        if not drafts:
            self._refuse("it gives no finished answer")
            return None
        if self._checker.repeats_question(" ".join(draft.text for draft in drafts)):
            self._refuse("it only repeats the question")
            return None
        citations: list[Citation] = []
        sources: list[Passage] = []
        kept: list[str] = []
        for draft in drafts:
            support = self._support(draft, is_prose=is_prose or len(drafts) > 1)
            if support is None and is_prose and self._inquiry.model.is_small():
                continue  # asking again would take a CPU long, and lose the sound sentences too
            if support is None:
                return None
            kept.append(draft.text)
            sources += support
            citations += self.citer.quote(draft.text, support)
        if not kept:
            return None
        answer = " ".join(kept)
        if len(drafts) == 1 and not is_prose and re.search(r"\w{4}\.$|\d\.$", answer):
            answer = answer[:-1]
        return Accepted(Claim(answer, tuple(citations)), tuple(dict.fromkeys(sources)))

    def _support(self, draft: Draft, *, is_prose: bool) -> Sequence[Passage] | None:
        """The fewest passages that bear a sentence out: none, if a tool's titles and totals do."""
        evidence = self._inquiry.tools.evidence
        shown = list(evidence.passages.values())
        cited = [evidence.passages[number] for number in draft.ids if number in evidence.passages]
        is_quoting = not is_prose and not self._is_foreign

        def missing(passages: Sequence[Passage], facts: Sequence[str] = ()) -> list[str]:
            sources = [*facts, *(passage.titled_text for passage in passages)]
            return self._checker.unsupported(
                draft.text, sources, is_quoting=is_quoting and not facts
            )

        def fit(passages: Sequence[Passage]) -> tuple[int, int, int, bool]:
            text = "\n".join(passage.text for passage in passages)
            with_title = self.citer.overlap(draft.text, f"{text}\n{passages[0].start.title}")
            overlap, relevance = self.citer.overlap(draft.text, text), self.citer.relevance(text)
            return with_title, overlap, relevance, passages[0] in cited

        is_told = evidence.facts and self.citer.overlap(draft.text, "\n".join(evidence.facts))
        if is_told and not cited and not missing([], evidence.facts):
            return []
        as_cited = [cited] if cited else []
        # A small model often cites the wrong id, so for it the best passage comes before its own.
        choices: list[Sequence[Sequence[Passage]]] = [
            [] if self._inquiry.model.is_small() else as_cited,
            [[passage] for passage in shown],
            list(combinations(cited, 2)),
            as_cited,
        ]
        for options in choices:
            best = max((option for option in options if not missing(option)), key=fit, default=None)
            if best and fit(best)[0]:
                return best
        shares_no_word = self._is_foreign or is_yes_or_no(draft.text)
        if (is_told and not missing(cited, evidence.facts)) or (
            cited and shares_no_word and not missing(cited)
        ):
            return cited
        lacking = self.lacking = ", ".join(missing(cited or shown))
        self._refuse(f"no passage has {lacking}" if lacking else "no one passage states it")
        return None

    def _is_ordinary(self, word: str) -> bool:
        """Whether a sentence's first word is no name, since the texts have it in lower case."""
        tools = self._inquiry.tools
        hits = library.grep(tools.shelf, word, works=tools.scope, limit=30).hits
        return any(re.search(rf"\b{re.escape(word)}", hit.snippet) for hit in hits)

    def _refuse(self, problem: str) -> None:
        self.problem = problem
        self._inquiry.note(Step("check", "refused", problem))
