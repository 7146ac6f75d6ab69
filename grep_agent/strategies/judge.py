"""Decide whether a reply may be shown as the answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import regex

import library
from grep_agent import prompts
from grep_agent.check import Checker, is_yes_or_no
from grep_agent.cite import Citer
from grep_agent.evidence import Passage
from grep_agent.loop import Inquiry
from grep_agent.model.protocol import Reply
from grep_agent.records import Citation, Claim, Step
from grep_agent.reply import Draft, sentences
from grep_agent.strategies.reading import do_task
from grep_agent.untrusted import for_prompt
from library.fold import fold
from library.language import WORD, language_votes, words
from library.shelf import scan

# Probabilities, chosen on the development questions.
MOST_DOUBT = 0.35  # that the reply would be NOT FOUND
LEAST_CONFIDENCE = 0.25  # of the likeliest first token; below it, the model is hesitant
LEAST_AGREEMENT = 0.7  # of Yes, on the second look
LEAST_LATE_AGREEMENT = 0.9  # each further try is one more chance to be fooled
LEAST_HESITANT_AGREEMENT = 0.995
_RESTATED_WORDS = 4
_MAX_BRIEF_WORDS = 25
_NAME = regex.compile(r"(?<=[\w,] |')\p{Lu}\w{2,}(?:[ -]\p{Lu}\w+)*")


@dataclass(frozen=True)
class Accepted:
    """A claim, and the whole passages that it rests on."""

    claim: Claim
    passages: tuple[Passage, ...]


class Judge:
    """Each method that refuses notes why as a step, and keeps the reason in `problem`."""

    def __init__(self, inquiry: Inquiry, query: str, *, is_foreign: bool) -> None:
        self._inquiry = inquiry
        self._query = query
        self._is_foreign = is_foreign
        self._checker = Checker(inquiry.question, self._is_ordinary)
        self.citer = Citer(inquiry.tools.shelf, self._checker, query)
        self._least_agreement = LEAST_AGREEMENT
        self.problem = ""
        self.lacking = ""  # the names and numbers of the last reply that no passage has

    def raise_bar(self) -> None:
        self._least_agreement = LEAST_LATE_AGREEMENT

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
            if support is None and kept and is_prose and self._inquiry.model.is_small():
                continue  # asking again would take a CPU long, and lose the sound sentences too
            if support is None:
                return None
            kept.append(draft.text)
            sources += support
            citations += self.citer.quote(draft.text, support)
        answer = " ".join(kept)
        if len(drafts) == 1 and not is_prose and re.search(r"\w{4}\.$|\d\.$", answer):
            answer = answer[:-1]
        return Accepted(Claim(answer, tuple(citations)), tuple(dict.fromkeys(sources)))

    def is_direct(self, reply: Reply) -> bool:
        """A model without the answer copies at length, or comes close to saying so."""
        declining = sum(odds for token, odds in reply.odds if token.strip() in ("NOT", "Not"))
        if len(reply.text.split()) > _MAX_BRIEF_WORDS:
            self._refuse("it copies a passage instead of answering")
        elif declining > MOST_DOUBT:
            self._refuse("the model is only guessing")
        else:
            return True
        return False

    def is_on_subject(self, accepted: Accepted) -> bool:
        """A work that never mentions whom the question is about cannot answer it."""
        votes = language_votes(self._query)
        if (
            not accepted.passages or votes["german"] == max(votes.values()) > 0
        ):  # all nouns are capitals
            return True
        books = scan(self._inquiry.tools.shelf).select(p.start.work for p in accepted.passages)
        labels = [
            fold(f"{b.file} {b.outline.title} {b.outline.folded_headings}").encode() for b in books
        ]
        texts = [*labels, *(book.folded for book in books)]
        asked = fold(self._inquiry.question)
        names = [name for name in _NAME.findall(self._query) if fold(name) in asked]
        absent = [
            name
            for name in names
            if not any(fold(re.split("[ -]", name)[-1])[:6].encode() in text for text in texts)
        ]
        if len(absent) * 2 > len(names):
            self._refuse(f"that work never mentions {absent[0]}")
        return len(absent) * 2 <= len(names)

    def survives_second_look(self, accepted: Accepted, first_reply: Reply | None) -> bool:
        """Ask again, with the cited passage alone, whether it says this of this subject.

        A hesitant `first_reply` needs a firmer yes.
        """
        if not accepted.passages:
            return True
        first = accepted.passages[0]
        source = first.start.title + first.heading_for(self._query)
        passage = "\n".join(each.text for each in accepted.passages)
        answer = accepted.claim.answer
        least = self._least_agreement
        if first_reply:
            answer = _without_restatement(answer, self._inquiry.question)
            if max((odds for _, odds in first_reply.odds), default=1) < LEAST_CONFIDENCE:
                least = LEAST_HESITANT_AGREEMENT
        text = prompts.proposal(source, passage, self._inquiry.question, answer)
        reply = do_task(self._inquiry, prompts.SECOND_LOOK, for_prompt(text), max_tokens=1)
        yes, no = (
            sum(odds for token, odds in reply.odds if token.strip().lower() in spellings)
            for spellings in (("yes", "oui"), ("no", "non"))
        )
        agrees = yes >= (yes + no) * least if yes + no else fold(reply.text) not in ("no", "non")
        if not agrees:
            self._refuse("on a second look, the passage does not say so")
        return agrees

    def _support(self, draft: Draft, *, is_prose: bool) -> Sequence[Passage] | None:
        """The fewest passages that bear a sentence out: none, if a tool's titles and totals do."""
        evidence = self._inquiry.tools.evidence
        shown = list(evidence.passages.values())
        cited = [evidence.passages[number] for number in draft.ids if number in evidence.passages]
        is_quoting = not is_prose and not self._is_foreign

        def missing(passages: Sequence[Passage], facts: Sequence[str] = ()) -> list[str]:
            sources = [*facts, *(f"{p.start.title}\n{p.heading}\n{p.text}" for p in passages)]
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


def _without_restatement(answer: str, question: str) -> str:
    """A small model says yes to nearly any sentence that starts in the question's own words."""
    asked = set(words(question))
    for number, word in enumerate(WORD.finditer(answer)):
        if fold(word[0]) not in asked:
            return answer[word.start() :] if number >= _RESTATED_WORDS else answer
    return answer
