"""Find each part of a reply in the passages, or say why it cannot be shown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import PurePosixPath

from grep_agent.evidence.check import Checker
from grep_agent.evidence.cite import Citer
from grep_agent.evidence.passage import Passage
from grep_agent.evidence.reply import Draft, Part
from grep_agent.languages.words import verdict_of
from grep_agent.records import Claim

_PAIRED = 6  # with more passages shown, only those that the model cited are tried in pairs


@dataclass(frozen=True)
class Grounded:
    """A claim, and the whole passages that it rests on."""

    claim: Claim
    passages: tuple[Passage, ...]

    @property
    def quoted(self) -> str:
        """What a reader is shown as proof, under its headings. A tool's result is shown whole."""
        heads = [f"{p.label}\n{p.text}" if p.is_result else p.label for p in self.passages]
        results = (passage for passage in self.passages if passage.is_result)
        worked = {piece.quote for result in results for piece in (*result.rows, *result.pieces)}
        quotes = (each.quote for each in self.claim.citations if each.quote not in worked)
        return "\n".join(dict.fromkeys([*heads, *quotes]))


@dataclass(frozen=True)
class Refusal:
    problem: str


@dataclass(frozen=True)
class Grounder:
    """`facts` are what the tools told of the library itself: titles and totals.

    A small model often gives the wrong number, so only with `trusts_ids` does its own come first.
    """

    checker: Checker
    citer: Citer
    shown: Mapping[int, Passage]
    facts: Sequence[str] = ()
    trusts_ids: bool = False

    def ground(self, draft: Draft, *, may_drop: bool = False) -> Grounded | Refusal:
        """With `may_drop`, a sentence at fault is left out, and the sound ones are kept."""
        if not draft.parts:
            return Refusal("it gives no finished answer")
        outcomes = {part: self._support(part) for part in draft.parts}
        kept = {part: found for part, found in outcomes.items() if not isinstance(found, Refusal)}
        refusal = next((each for each in outcomes.values() if isinstance(each, Refusal)), None)
        if refusal and not (may_drop and kept):
            return refusal
        answer = " ".join(part.text for part in kept) if refusal else draft.text
        citations = [c for part, found in kept.items() for c in self.citer.quote(part.text, found)]
        passages = dict.fromkeys(passage for found in kept.values() for passage in found)
        return Grounded(Claim(answer, tuple(citations)), tuple(passages))

    def _support(self, part: Part) -> Sequence[Passage] | Refusal:
        """The fewest passages that bear a part out: none, if a tool's titles and totals do."""
        shown = list(self.shown.values())
        cited = [self.shown[number] for number in part.ids if number in self.shown]
        facts = "\n".join(self.facts)
        stated = _without_places(part.text, shown)

        def fault(passages: Sequence[Passage], more: str = "") -> str | None:
            return self.checker.fault(stated, f"{_text_of(passages)}\n{more}")

        def fit(passages: Sequence[Passage]) -> tuple[float, float, bool, float]:
            text = "\n".join(passage.text for passage in passages)
            titled = self.citer.overlap(part.text, _text_of(passages))
            own = self.citer.overlap(part.text, text)
            return titled, own, passages[0] in cited, self.citer.coverage(_text_of(passages))

        # A yes, a translation or a paraphrase may share no word with its passage.
        is_free = self.trusts_ids or len(self.checker.languages) > 1
        is_bare = verdict_of(part.text) is not None and not re.search(r"\w\W+\w", part.text)
        if cited and (self.trusts_ids or is_bare) and not fault(cited):
            return cited
        is_told = self.citer.overlap(part.text, facts)
        if is_told and not cited and not fault([], facts):
            return []
        singles = [[passage] for passage in shown]
        pairs = list(combinations(shown if len(shown) <= _PAIRED else cited, 2))
        # Words gathered from passages that the model did not cite could state anything.
        joined = [pair for pair in pairs if set(pair) <= set(cited) or "," in part.text]
        for options in (singles, joined, [cited] if cited else []):
            best = max((option for option in options if not fault(option)), key=fit, default=None)
            if best and (fit(best)[0] or is_bare):
                return best
        if (is_told and not fault(cited, facts)) or (cited and is_free and not fault(cited)):
            return cited
        return Refusal(fault(cited or shown) or "no one passage states it")


def _without_places(text: str, passages: Sequence[Passage]) -> str:
    """To name the file, folder or page that a passage came from states nothing new."""
    for start in (passage.start for passage in passages if not passage.is_result):
        places = [rf"{re.escape(start.file)}(?::{start.line})?", rf"[Pp]age {start.page}"]
        folders = map(str, PurePosixPath(start.file).parents)
        places += [re.escape(folder) for folder in folders if "/" in folder]  # else a mere word
        text = re.sub(rf"(?<![\w/])(?:{'|'.join(places)})(?!\w)", "it", text)
    return text


def _text_of(passages: Sequence[Passage]) -> str:
    return "\n".join(passage.titled_text for passage in passages)
