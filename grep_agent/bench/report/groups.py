"""Score a run's rows, grouped by library size."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grep_agent.bench.log import Run
from grep_agent.bench.questions import Question
from grep_agent.bench.score import Score, score
from grep_agent.bench.stats import Estimate, accuracy
from grep_agent.model.protocol import Json


@dataclass(frozen=True)
class Graded:
    question: Question
    repeat: int
    seed: int
    result: Json
    score: Score
    is_replayed: bool = False


@dataclass(frozen=True)
class Group:
    """The answers of one run on one library. `series` names the run among the others."""

    run: Run
    series: str
    corpus: int | str
    planned: int
    answers: tuple[Graded, ...]

    @property
    def label(self) -> str:
        return f"{self.series} on {self.corpus}"

    @property
    def judged(self) -> list[Graded]:
        """A server's fault says nothing about the agent."""
        return [each for each in self.answers if each.score.verdict != "error"]

    def count(self, verdict: str) -> int:
        return sum(each.score.verdict == verdict for each in self.answers)

    def by_question(self) -> dict[str, float]:
        """Each question's share of correct repeats."""
        outcomes = defaultdict(list)
        for each in self.judged:
            key = f"{each.question.id}\n{each.question.question}"
            outcomes[key].append(each.score.verdict == "correct")
        return {key: statistics.fmean(values) for key, values in outcomes.items()}

    def accuracy(self) -> Estimate | None:
        return accuracy(list(self.by_question().values())) if self.judged else None

    def by_kind(self) -> dict[str, "Group"]:
        kinds = defaultdict(list)
        for each in self.answers:
            kinds[each.question.kind].append(each)
        return {kind: replace(self, answers=tuple(answers)) for kind, answers in kinds.items()}

    def first_repeats(self) -> list[Graded]:
        """A repeat may find its whole prompt in the cache, so only the first costs are fair."""
        first = min((each.repeat for each in self.judged), default=1)
        return [each for each in self.judged if each.repeat == first]

    def usage(self, field: str) -> list[float]:
        return [each.result["usage"][field] for each in self.judged]

    def fresh_tokens(self) -> list[float]:
        """Those that the model read for an answer, less those that its server had in its cache."""
        usages = (each.result["usage"] for each in self.first_repeats())
        return [usage["tokens_read"] - usage["tokens_cached"] for usage in usages]

    def seconds(self) -> list[float]:
        timed = (each for each in self.first_repeats() if not each.is_replayed)
        return [each.result["usage"]["seconds"] for each in timed]


def groups_of(runs: Sequence[Run]) -> list[Group]:
    groups = []
    for run, series in zip(runs, _series_names(runs), strict=True):
        for corpus in run.settings["corpora"]:
            order = {name: place for place, name in enumerate(corpus["questions"])}
            keys = [key for key in run.rows if key[0] == corpus["size"] and key[1] in order]
            answers = []
            for key in sorted(keys, key=lambda key: (order[key[1]], key[2])):
                question, row = run.questions[key[1]], run.rows[key]
                grade = score(question, row["result"])
                is_replayed = bool(row.get("replayed"))
                answers.append(
                    Graded(question, key[2], row["seed"], row["result"], grade, is_replayed)
                )
            planned = len(order) * run.settings["runs"]
            groups.append(Group(run, series, corpus["size"], planned, tuple(answers)))
    return groups


def _series_names(runs: Sequence[Run]) -> list[str]:
    """The strategy, and whatever else tells the runs apart. Runs of other sizes share a name."""
    names = [
        run.settings["strategy"] + (" + search" if run.settings["search"] else "") for run in runs
    ]
    for setting in ("suite", "model", "profile", "min_confidence"):
        values = [run.settings.get(setting) for run in runs]
        if len(set(map(str, values))) > 1:
            names = [
                name if value is None else f"{name}, {value}"
                for name, value in zip(names, values, strict=True)
            ]
    cells = [
        (name, corpus["size"])
        for name, run in zip(names, runs, strict=True)
        for corpus in run.settings["corpora"]
    ]
    clashing = {name for name, size in cells if cells.count((name, size)) > 1}
    return [
        f"{name} #{names[: place + 1].count(name)}" if name in clashing else name
        for place, name in enumerate(names)
    ]
