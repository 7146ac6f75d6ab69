"""Find the rows that add up other rows, so that a query does not count them twice."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

import regex

from grep_agent.compute.columns import Column

TOTAL = regex.compile(
    r"\b(?:(?:grand |sub-?|sous-)?tota(?:l|ls|le|les|ux|al|lt)|sum|suma|soma|somme|\w*summe"
    r"|(?:ins)?gesamt\w*|razem|итого|всего|toplam)\b|[合总總小][计計]|합계",
    regex.IGNORECASE,
)
_ROUNDING = 0.005
_LEAST_TELLING_SUM = 100


def total_rows(columns: Sequence[Column]) -> dict[int, str]:
    """Each with its label. The numbers must agree, or a film called Total Recall would go."""
    numbers = [column for column in columns if column.kind == "number"]
    texts = [column for column in columns if column.kind != "number"]
    count = len(columns[0].values)
    totals: dict[int, str] = {}
    for row in range(count):
        words = (str(column.values[row] or "") for column in texts)
        label = next((word for word in words if len(word) < 60 and TOTAL.search(word)), "")
        if label and (
            (row == count - 1 and TOTAL.fullmatch(label.strip(" :*")))
            or any(_adds_up(column, row, totals) for column in numbers)
        ):
            totals[row] = label
    if count > 3 and count - 1 not in totals and _is_bare_total(numbers, totals):
        totals[count - 1] = next((str(c.values[-1]) for c in texts if c.values[-1]), "")
    return totals


def _parts(column: Column, rows: range, totals: dict[int, str]) -> list[float]:
    values = (column.values[row] for row in rows if row not in totals)
    return [value for value in values if isinstance(value, float)]


def _adds_up(column: Column, row: int, totals: dict[int, str]) -> bool:
    """Whether it is the sum of the rows above, back to the start or to a total, or of all below."""
    total = column.values[row]
    if not isinstance(total, float) or not total:
        return False
    bounds = [0, *totals, row]
    groups = [sum(_parts(column, range(*pair), totals)) for pair in pairwise(bounds)]
    below = sum(_parts(column, range(1, len(column.values)), totals)) if row == 0 else 0
    return any(
        math.isclose(total, each, rel_tol=_ROUNDING) for each in (*accumulate(groups[::-1]), below)
    )


def _is_bare_total(numbers: Sequence[Column], totals: dict[int, str]) -> bool:
    """A last row with no known label, whose numbers are too exact a sum to be chance."""
    sums = [
        last
        for column in numbers
        if isinstance(last := column.values[-1], float)
        and last
        and len(parts := _parts(column, range(len(column.values) - 1), totals)) > 2
        and max(parts) < last
        and math.isclose(last, sum(parts))
    ]
    return len(sums) > 1 or any(abs(each) >= _LEAST_TELLING_SUM for each in sums)
