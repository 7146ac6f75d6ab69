"""Further doubts about a small model's answer, which may quote a real passage and be wrong."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from grep_agent import prompts
from grep_agent.evidence.passage import Passage
from grep_agent.evidence.subject import absent, names_in
from grep_agent.loop import Inquiry
from grep_agent.model.protocol import Reply
from grep_agent.strategies.judge import Accepted, Judge
from grep_agent.strategies.leads import Leads
from grep_agent.strategies.reading import do_task
from grep_agent.untrusted import for_prompt
from library.fold import fold
from library.language import WORD, words
from library.shelf import scan

# Chosen on the development questions.
_MOST_DOUBT = 0.35  # the probability that the reply would be NOT FOUND
_DECLINING_TOKENS = ("NOT", "Not")
# The odds of Yes against No that the second look must give a confident answer.
_LEAST_ODDS = 4
_LEAST_CORROBORATED_ODDS = 9
_LEAST_LATE_ODDS = 50  # each further try is one more chance to be fooled
_LEAST_LATE_PROSE_ODDS = 9
_LEAST_OFF_SUBJECT_ODDS = 200
_HESITATION_POWER = 3  # an answer half as likely needs odds eight times as high
_RESTATED_CONFIDENCE = 0.7
_RESTATED_WORDS = 4
_NEAR_PARAGRAPHS = 8
_MAX_BRIEF_WORDS = 25
_HEDGE = re.compile(r"\d\],? (?:or|ou) ")


class Sceptic(Judge):
    def __init__(self, inquiry: Inquiry, leads: Leads) -> None:
        super().__init__(inquiry, leads.query, is_foreign=bool(leads.language))
        self._query = leads.query
        self._ranked = leads.ranked
        self._names = names_in(inquiry.question, leads.query)
        self._is_late = False

    def raise_bar(self) -> None:
        self._is_late = True

    def is_direct(self, reply: Reply) -> bool:
        """A model without the answer copies at length, or comes close to saying so."""
        declining = sum(odds for token, odds in reply.odds if token.strip() in _DECLINING_TOKENS)
        if is_copying(reply):
            self._refuse("it copies a passage instead of answering")
        elif declining > _MOST_DOUBT or _HEDGE.search(reply.text):
            self._refuse("the model is only guessing")
        else:
            return True
        return False

    def is_on_subject(self, passages: Sequence[Passage]) -> bool:
        """A work that never mentions whom the question is about cannot answer it."""
        if not passages:
            return True
        books = scan(self._inquiry.tools.shelf).select(p.start.work for p in passages)
        labels = (f"{b.file} {b.outline.title} {b.outline.folded_headings}" for b in books)
        texts = [fold(" ".join(labels)).encode(), *(book.folded for book in books)]
        unknown = absent(self._names, *texts)
        if len(unknown) * 2 > len(self._names):
            self._refuse(f"that work never mentions {unknown[0]}")
            return False
        return True

    def look_again(self, accepted: Accepted, brief_reply: Reply | None) -> Accepted | None:
        """Ask again, with the cited passage alone, whether it says this of this subject.

        The more hesitant the reply, the firmer the yes must be.
        """
        if not accepted.passages:
            return accepted
        answer = accepted.claim.answer
        least: float = _LEAST_LATE_PROSE_ODDS if self._is_late else _LEAST_ODDS
        if brief_reply:
            answer = _without_restatement(answer, self._inquiry.question)
            confidence = max((odds for _, odds in brief_reply.odds), default=1)
            if answer != accepted.claim.answer:  # its first token then tells nothing of its doubt
                confidence = _RESTATED_CONFIDENCE
            least = self._least_brief_odds(accepted.passages[0], confidence)
        if self._odds_of_yes(accepted.passages, answer) >= least:
            return accepted
        if other := self._corroboration(accepted):
            both = sorted(
                [*accepted.passages, other], key=lambda p: (p.start.chapter, p.start.paragraph)
            )
            if self._odds_of_yes(both, answer) >= max(least, _LEAST_CORROBORATED_ODDS):
                added = self.citer.quote(accepted.claim.answer, [other])
                citations = (*accepted.claim.citations, *added)
                return replace(accepted, claim=replace(accepted.claim, citations=citations))
        self._refuse("on a second look, the passage does not say so")
        return None

    def _least_brief_odds(self, passage: Passage, confidence: float) -> float:
        least = _LEAST_ODDS / confidence**_HESITATION_POWER
        if self._is_late:
            least = max(least, _LEAST_LATE_ODDS)
        elif self.citer.echoes_question(passage.titled_text):
            least = _LEAST_ODDS  # there, a model hesitates only over its wording
        if self._chapter_lacks_subject(passage):
            least = max(least, _LEAST_OFF_SUBJECT_ODDS)
        return least

    def _odds_of_yes(self, passages: Sequence[Passage], answer: str) -> float:
        """From a server that gives no probabilities, a Yes is certain and so is a No."""
        source = passages[0].start.title + passages[0].heading_for(self._query)
        shown = "\n".join(each.text for each in passages)
        text = prompts.proposal(source, shown, self._inquiry.question, answer)
        reply = do_task(self._inquiry, prompts.SECOND_LOOK, for_prompt(text), max_tokens=1)
        yes, no = (
            sum(odds for token, odds in reply.odds if token.strip().lower() in spellings)
            for spellings in (("yes", "oui"), ("no", "non"))
        )
        if no:
            return yes / no
        return 0 if words(reply.text)[:1] in (["no"], ["non"]) else math.inf

    def _chapter_lacks_subject(self, passage: Passage) -> bool:
        book = scan(self._inquiry.tools.shelf).find(passage.start.work)
        start, end = book.folded_span(passage.start.chapter)
        labels = fold(" ".join([*book.outline.folded_titles, passage.heading])).encode()
        subjects = absent(self._names, labels)
        # One name is enough: a narrator's own may go unsaid for chapters.
        return bool(subjects) and absent(subjects, book.folded[start:end]) == subjects

    def _corroboration(self, accepted: Accepted) -> Passage | None:
        """A neighbour that names the subject, if the cited passage says only "this ship";
        else the most relevant of those shown that has the answer too."""
        own, answer = accepted.passages[0].start, accepted.claim.answer
        cited = fold(" ".join([own.title, *(each.text for each in accepted.passages)]))
        unnamed = absent(self._names, cited.encode())
        shown = self._inquiry.tools.evidence.passages.values()
        others = [
            p for p in self._ranked if p.start.work == own.work and p not in accepted.passages
        ]
        for other in others:
            distance = abs(other.start.paragraph - own.paragraph)
            is_near = other.start.chapter == own.chapter and distance <= _NEAR_PARAGRAPHS
            if is_near and absent(unnamed, fold(other.text).encode()) != unnamed:
                return other
        whole = self.citer.overlap(answer, cited)
        holders = [
            p for p in others if p in shown and self.citer.overlap(answer, p.text) >= whole > 0
        ]
        return max(holders, key=lambda other: self.citer.relevance(other.text), default=None)


def is_copying(reply: Reply) -> bool:
    return reply.cut_off or len(reply.text.split()) > _MAX_BRIEF_WORDS


def _without_restatement(answer: str, question: str) -> str:
    """A small model says yes to nearly any sentence that starts in the question's own words."""
    asked = set(words(question))
    for number, word in enumerate(WORD.finditer(answer)):
        if fold(word[0]) not in asked:
            return answer[word.start() :] if number >= _RESTATED_WORDS else answer
    return answer
