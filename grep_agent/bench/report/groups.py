"""Score a run's rows, grouped by library size, and pool the runs of several sets."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grep_agent.bench.calibration import Trial
from grep_agent.bench.candidates import is_right, lost_in, offered
from grep_agent.bench.log import Run
from grep_agent.bench.questions import Question
from grep_agent.bench.score import Score, score
from grep_agent.bench.stats import Estimate, accuracy
from grep_agent.model.protocol import Json

_SETUP = ("model", "profile", "min_confidence")  # and the strategy, which every name has


@dataclass(frozen=True)
class Graded:
    question: Question
    repeat: int
    seed: int
    result: Json
    score: Score
    lost_in: str | None
    is_replayed: bool

    @property
    def key(self) -> str:
        """Ids alone recur from one set to another."""
        return f"{self.question.id}\n{self.question.question}"

    @property
    def fresh_tokens(self) -> float:
        """Those that the model read, less those that its server had in its cache."""
        usage: dict[str, float] = self.result["usage"]
        return usage["tokens_read"] - usage["tokens_cached"]

    def trial(self, offers: Sequence[tuple[float, bool]]) -> Trial:
        """This answer as it would have been with these candidates. With none, as it was."""
        declining = "not_found" if self.question.answers else "correct"
        return Trial(tuple(offers), declining if offers else self.score.verdict)


@dataclass(frozen=True)
class Group:
    """The answers of one run on one library, or else of all its `members`.

    `series` names the run among the others.
    """

    run: Run
    series: str
    corpus: int | str
    planned: int
    answers: tuple[Graded, ...]
    members: tuple["Group", ...] = ()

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
            outcomes[each.key].append(each.score.verdict == "correct")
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
        return [each.fresh_tokens for each in self.first_repeats()]

    def seconds(self) -> list[float]:
        timed = (each for each in self.first_repeats() if not each.is_replayed)
        return [each.result["usage"]["seconds"] for each in timed]

    def trials(self) -> list[Trial]:
        trials = []
        for each in self.judged:
            text, confidence = offered(each.result), each.result.get("confidence")
            if text and confidence is not None:
                trials.append(each.trial([(confidence, is_right(each.question, text))]))
            else:
                trials.append(each.trial([]))
        return trials


def groups_of(runs: Sequence[Run]) -> list[Group]:
    groups = []
    for run, series in zip(runs, _told_apart(runs), strict=True):
        for corpus in run.settings["corpora"]:
            order = {name: place for place, name in enumerate(corpus["questions"])}
            keys = [key for key in run.rows if key[0] == corpus["size"] and key[1] in order]
            keys.sort(key=lambda key: (order[key[1]], key[2]))
            answers = tuple(_graded(run, run.rows[key]) for key in keys)
            planned = len(order) * run.settings["runs"]
            groups.append(Group(run, series, corpus["size"], planned, answers))
    return groups


def pools_of(groups: Sequence[Group]) -> list[Group]:
    """Runs that were made in the same way, and share no question, count together.

    A run on libraries of several sizes joins no pool.
    """
    single = [group for group in groups if len(group.run.settings["corpora"]) == 1]
    piles: list[tuple[str, set[str], list[Group]]] = []
    for group, name in zip(single, _names([group.run for group in single], _SETUP), strict=True):
        keys = {f"{each.id}\n{each.question}" for each in group.run.questions.values()}
        pile = next((pile for pile in piles if pile[0] == name and not pile[1] & keys), None)
        if pile is None:
            piles.append(pile := (name, set(), []))
        pile[1].update(keys)
        pile[2].append(group)
    pools = [(name, members) for name, _, members in piles if len(members) > 1]
    names = [name for name, _ in pools]
    return [
        Group(
            members[0].run,
            f"{name} #{names[: place + 1].count(name)}" if names.count(name) > 1 else name,
            f"all {len(members)}, pooled",
            sum(member.planned for member in members),
            tuple(each for member in members for each in member.answers),
            tuple(members),
        )
        for place, (name, members) in enumerate(pools)
    ]


def _graded(run: Run, row: Json) -> Graded:
    question, result = run.questions[row["question"]], row["result"]
    is_stated = bool(question.answers and row.get("stated", True))
    grade = score(question, result, is_stated and run.settings["strategy"] == "whole")
    stage = lost_in(question, result, grade, is_stated)
    is_replayed = bool(row.get("replayed"))
    return Graded(question, row["repeat"], row["seed"], result, grade, stage, is_replayed)


def _names(runs: Sequence[Run], settings: Sequence[str]) -> list[str]:
    """The strategy, and those of the settings in which the runs differ."""
    names = [
        run.settings["strategy"] + (" + search" if run.settings["search"] else "") for run in runs
    ]
    for setting in settings:
        values = [run.settings.get(setting) for run in runs]
        if len(set(map(str, values))) > 1:
            wording = "{}, line {:g}" if setting == "min_confidence" else "{}, {}"
            names = [
                name if value is None else wording.format(name, value)
                for name, value in zip(names, values, strict=True)
            ]
    return names


def _told_apart(runs: Sequence[Run]) -> list[str]:
    """Runs that differ only in the library's size share a name."""
    names = _names(runs, ("suite", *_SETUP))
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
