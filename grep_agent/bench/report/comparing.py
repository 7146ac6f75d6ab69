"""Two runs on the same questions: by how much they differ, and at which step they part."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, zip_longest

from grep_agent.bench.report.groups import Graded, Group
from grep_agent.bench.report.table import Row, Table
from grep_agent.bench.stats import paired_difference
from grep_agent.model.protocol import Json

_SAME = "the same"


@dataclass(frozen=True)
class Parting:
    """`step` counts from 1, and is None where all the steps agree and only the outcome differs."""

    runs: tuple[str, str]
    corpus: int | str
    id: str
    repeat: int
    step: int | None
    at: str
    verdicts: tuple[str, str]


def partings(groups: Sequence[Group]) -> Iterator[Parting]:
    """Each answer is compared with that of the first run that has one to the same question."""
    firsts: dict[object, tuple[Group, Graded]] = {}
    for group in groups:
        for later in group.judged:
            base, first = firsts.setdefault((group.corpus, later.key, later.repeat), (group, later))
            step, at = _first_difference(first.result["steps"], later.result["steps"])
            if step or first.result["answer"] != later.result["answer"]:
                runs = (base.series, group.series)
                verdicts = (first.score.verdict, later.score.verdict)
                yield Parting(
                    runs, group.corpus, later.question.id, later.repeat, step, at, verdicts
                )


def partings_tables(groups: Sequence[Group]) -> list[Table]:
    """One for each pair of runs. The answers that keep their verdict are counted, not named."""
    pairs: dict[str, dict[tuple[str, str], list[str]]] = {}
    for each in partings(groups):
        before, after = (verdict.replace("_", " ") for verdict in each.verdicts)
        change = _SAME if before == after else f"{before} → {after}"
        title = f"Where {each.runs[1]} parts from {each.runs[0]}, on {each.corpus}"
        pairs.setdefault(title, {}).setdefault((each.at, change), []).append(each.id)
    columns = ("first step that differs", "verdict", "questions", "answers")
    return [
        Table(title, columns, tuple(map(_parting_row, sorted(rows.items()))), labels=3)
        for title, rows in pairs.items()
    ]


def differences_table(groups: Sequence[Group]) -> Table:
    rows = []
    for first, second in combinations(groups, 2):
        difference = paired_difference(first.by_question(), second.by_question())
        if first.corpus == second.corpus and difference:
            points = [
                f"{share * 100:+.0f}"
                for share in (difference.value, difference.low, difference.high)
            ]
            pair = f"{second.series} less {first.series}, on {first.corpus}"
            rows.append((pair, str(difference.questions), "{} ({} to {})".format(*points)))
    note = "In points, question by question. An interval that includes 0 may be noise."
    return Table("Paired differences", ("", "questions", "difference"), tuple(rows), note)


def _parting_row(item: tuple[tuple[str, str], list[str]]) -> Row:
    (at, change), ids = item
    return at, change, "" if change == _SAME else " ".join(dict.fromkeys(ids)), str(len(ids))


def _first_difference(first: Sequence[Json], second: Sequence[Json]) -> tuple[int | None, str]:
    for number, pair in enumerate(zip_longest(first, second), 1):
        if not all(pair) or _essence(pair[0]) != _essence(pair[1]):
            names = (f"{step['kind']} {step['name']}" if step else "the end" for step in pair)
            return number, " / ".join(dict.fromkeys(names))
    return None, "none"


def _essence(step: Json) -> tuple[str, ...]:
    """Without the arguments, whose probabilities differ a little from one run to the next."""
    return step["kind"], step["name"], step["text"] or step["summary"]
