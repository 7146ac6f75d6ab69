"""Show what a confidence is worth, in a report and in a fit alike."""

from collections.abc import Mapping, Sequence

from grep_agent.bench.calibration import Trial, at_lines, bands, brier
from grep_agent.bench.report.table import Row, Table, share
from grep_agent.model.protocol import Json


def figures_of(trials: Sequence[Trial]) -> Json:
    return {
        "lines": list(map(vars, at_lines(trials))),
        "calibration": list(map(vars, bands(trials))),
        "brier": brier(trials),
    }


def lines_table(trials: Mapping[str, Sequence[Trial]], note: str) -> Table:
    rows = {
        label: [
            (f"{at.line:g}", *(share(n, at.total) for n in (at.correct, at.wrong, at.not_found)))
            for at in at_lines(each)
        ]
        for label, each in trials.items()
    }
    columns = ("", "line", "correct", "wrong", "not found")
    return Table("As the line moves", columns, _labelled(rows), note)


def bands_table(trials: Mapping[str, Sequence[Trial]]) -> Table:
    rows = {
        label: [
            (f"{b.low:g} to {b.high:g}", str(b.candidates), f"{b.confidence:.0%}", f"{b.right:.0%}")
            for b in bands(each)
        ]
        for label, each in trials.items()
    }
    scores = "; ".join(f"{label} {brier(trials[label]):.3f}" for label in rows if rows[label])
    note = f"The last two columns should agree. Brier score, where 0 is perfect: {scores}."
    columns = ("", "confidence", "candidates", "mean confidence", "right")
    return Table("Confidence against accuracy", columns, _labelled(rows), note)


def _labelled(rows: Mapping[str, Sequence[Row]]) -> tuple[Row, ...]:
    return tuple(
        ("" if number else label, *row)
        for label, block in rows.items()
        for number, row in enumerate(block)
    )
