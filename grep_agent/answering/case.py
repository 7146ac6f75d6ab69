"""What every stage is given, and what the stages give back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from grep_agent.answering.confidence import Scales
from grep_agent.answering.finder import Finder
from grep_agent.evidence.ground import Refusal
from grep_agent.evidence.passage import Passage
from grep_agent.loop import Inquiry
from grep_agent.model.profile import Profile
from grep_agent.records import Claim


@dataclass(frozen=True)
class Candidate:
    """A grounded claim, with the probability that it is right."""

    claim: Claim
    passages: tuple[Passage, ...]
    confidence: float
    calculation: str | None = None
    note: str | None = None

    def noting(self, note: str) -> "Candidate":
        return replace(self, note=note)


# None when the model declined.
Outcome = Candidate | Refusal | None


@dataclass(frozen=True)
class Case:
    """One question on its way. `text` stands alone, and `tools` are the caller's own functions."""

    text: str
    inquiry: Inquiry
    finder: Finder
    profile: Profile
    scales: Scales
    tools: Sequence[Callable[..., object]] = ()

    def is_sure(self, outcome: Outcome) -> bool:
        return isinstance(outcome, Candidate) and outcome.confidence >= self.scales.line


def best_of(*outcomes: Outcome) -> Outcome:
    """The surest candidate, or else the first refusal."""
    candidates = [each for each in outcomes if isinstance(each, Candidate)]
    refusal = next(filter(None, outcomes), None)
    return max(candidates, key=lambda each: each.confidence) if candidates else refusal
