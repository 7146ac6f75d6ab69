"""Ground a reply, take a second look at it, and weigh it. Every model's replies come this way."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import library
from grep_agent import prompts
from grep_agent.answering.case import Candidate, Case, Outcome
from grep_agent.answering.confidence import Signals, fit_for
from grep_agent.answering.gather import Gathered
from grep_agent.errors import BudgetSpentError, DeadlineError, ModelError
from grep_agent.evidence import signals
from grep_agent.evidence.check import Checker
from grep_agent.evidence.cite import Citer
from grep_agent.evidence.ground import Grounded, Grounder, Refusal
from grep_agent.evidence.passage import Passage
from grep_agent.evidence.reply import declines, parse
from grep_agent.model.protocol import Reply
from grep_agent.question.record import Question
from grep_agent.records import Citation, Step
from grep_agent.untrusted import for_prompt

_LOOK_TOKENS = 2


class Verifier:
    """For one question or step, whose passages were `gathered`. It keeps no state."""

    def __init__(self, case: Case, question: Question, gathered: Sequence[Gathered] = ()) -> None:
        self._case, self._question, self._gathered = case, question, gathered
        self._checker = Checker(question.text, question.languages, self._is_ordinary)
        self.citer = Citer(case.finder.shelf, self._checker, question.query)

    def verify(
        self, reply: Reply, shown: Mapping[int, Passage], facts: Sequence[str] = ()
    ) -> Outcome:
        grounded = self.ground(reply, shown, facts)
        return self.weigh(grounded, reply) if isinstance(grounded, Grounded) else grounded

    def ground(
        self, reply: Reply, shown: Mapping[int, Passage], facts: Sequence[str] = ()
    ) -> Grounded | Refusal | None:
        """None if the reply declines. No model is asked."""
        texts = "\n".join(passage.text for passage in shown.values())
        if declines(reply.text, texts):
            return None
        draft = parse(reply.text, texts, is_cut_off=reply.cut_off)
        is_free = self._case.profile.has_tools
        is_echo = self._question.form != "yes-no" and self._checker.repeats_question(draft.text)
        if draft.parts and is_echo:
            return self.refuse("it only repeats the question")
        grounder = Grounder(self._checker, self.citer, shown, facts, trusts_ids=is_free)
        # Asking again would take a CPU long, and lose the sound sentences too.
        outcome = grounder.ground(draft, may_drop=self._question.form in ("explain", "about"))
        if isinstance(outcome, Refusal):
            return self.refuse(outcome.problem)
        return self._with_leaders(outcome)

    def _with_leaders(self, grounded: Grounded) -> Grounded:
        """An answer from a work that another passage led to rests on that passage too."""
        claim, passages = grounded.claim, grounded.passages
        for each in self._gathered:
            if each.leader and each.passage in passages and each.leader not in passages:
                link = self.citer.quote(each.passage.start.title, [each.leader])
                cited = (replace(citation, supports=claim.answer) for citation in link)
                claim = replace(claim, citations=(*claim.citations, *cited))
                passages = (each.leader, *passages)
        return Grounded(claim, passages)

    def refuse(self, problem: str) -> Refusal:
        self._case.inquiry.note(Step("check", "refused", problem))
        return Refusal(problem)

    def weigh(
        self,
        grounded: Grounded,
        reply: Reply,
        calculation: str | None = None,
        look: Signals | None = None,
    ) -> Candidate:
        """`look` has the signals of a second look that was already taken."""
        answer, passages = grounded.claim.answer, grounded.passages
        works = dict.fromkeys(piece.work for p in passages for piece in _sources(p))
        books = [self._case.finder.book(work) for work in works]
        found = {
            **signals.of_reply(reply),
            **signals.of_answer(answer, passages, self.citer, self._question.languages),
            **signals.of_subject(self._question.query, passages, books, self.citer),
            **self._standing(passages),
            **(self._second_look(grounded, calculation) if look is None else look),
            "computed": bool(calculation) or any(passage.is_result for passage in passages),
            "rambling": self._question.form == "fact" and signals.is_long(answer),
            "summary": self._question.form == "about",
            "free": self._case.profile.has_tools,
        }
        found = {name: round(float(value), 3) for name, value in found.items()}
        confidence = self._case.scales.weigh(found)
        record = {
            "answer": answer,
            "signals": found,
            "confidence": confidence,
            "fit": fit_for(found),
        }
        record |= {"hop": True} if self._question.is_step else {}
        self._case.inquiry.note(Step("check", "weigh", f"{confidence:.0%} sure", record))
        return Candidate(grounded.claim, passages, confidence, calculation)

    def _standing(self, passages: Sequence[Passage]) -> dict[str, float]:
        """How the search judged these passages. It has no view of those that a tool found."""
        own = [each for each in self._gathered if each.passage in passages]
        if not own:
            return {}
        best = max((g.relevance for g in self._gathered if g.relevance is not None), default=None)
        return signals.of_standing(own[0].place, own[0].relevance, best)

    def _second_look(self, grounded: Grounded, calculation: str | None) -> dict[str, float]:
        """Ask again, with the quotations alone. A look that fails is only a missing signal."""
        is_formula = calculation and not any(passage.rows for passage in grounded.passages)
        if not grounded.passages or self._question.form in ("about", "compare") or is_formula:
            return {}
        shown = for_prompt(grounded.quoted)
        answer = signals.without_restatement(grounded.claim.answer, self._question.text)
        task = prompts.proposal(shown, for_prompt(self._question.text), for_prompt(answer))
        try:
            return signals.of_look(
                self._case.inquiry.do_task(prompts.SECOND_LOOK, task, _LOOK_TOKENS)
            )
        except (ModelError, BudgetSpentError, DeadlineError):
            return {}

    def _is_ordinary(self, word: str) -> bool:
        """Whether the texts have this word in lower case, so that it is no name."""
        finder = self._case.finder
        hits = library.grep(finder.shelf, word, works=finder.scope, limit=30, fixed=True).hits
        return any(re.search(rf"\b{re.escape(word)}", hit.snippet) for hit in hits)


def _sources(passage: Passage) -> Sequence[Citation]:
    return passage.rows[:1] if passage.is_result else passage.pieces[:1]
