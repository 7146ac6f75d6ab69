"""The figures of "Agentic search: let the model look", the study that the bench repeats."""

from collections.abc import Sequence

from grep_agent.bench.report.groups import Group

NOTE = "The study used another model (Qwen3.8-27B) and other questions of the same kind."
ACCURACY: dict[str, dict[int | str, float]] = {
    "study: grep + read": {"opening": 0.97, 1: 0.91, 7: 0.90, 33: 0.88},
    "study: + search": {"opening": 1.00, 1: 0.95, 7: 0.84, 33: 0.88},
}
TOKENS_READ_ON_33 = {"study: grep + read": 10_600, "study: + search": 5_600}


def applies_to(groups: Sequence[Group]) -> bool:
    return any(group.run.settings["suite"] == "nautilus-16" for group in groups)


def in_size_order(groups: Sequence[Group]) -> list[int | str]:
    sizes = {group.corpus for group in groups}
    return sorted(sizes, key=lambda size: size if isinstance(size, int) else 0)
