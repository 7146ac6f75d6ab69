"""The plots, as SVG that needs no script, font or library."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from grep_agent.bench.calibration import at_lines
from grep_agent.bench.report import study
from grep_agent.bench.report.groups import Group

# Safe for colour blindness.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_GREYS = ("#555555", "#aaaaaa")
_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 520, 50, 500, 40, 270
_LEGEND_TOP, _LEGEND_STEP = 332, 18
_NOTE_SIZE = 10


@dataclass(frozen=True)
class Point:
    """`x` runs from 0 to 1 across the plot."""

    x: float
    share: float
    interval: tuple[float, float] | None = None
    note: str = ""


def by_size(groups: Sequence[Group]) -> str:
    sizes = study.in_size_order(groups)
    places = {size: (number + 0.5) / len(sizes) for number, size in enumerate(sizes)}
    names = list(dict.fromkeys(group.series for group in groups))
    series: dict[str, list[Point]] = {name: [] for name in names}
    for group in groups:
        if estimate := group.accuracy():
            aside = (
                names.index(group.series) - (len(names) - 1) / 2
            ) * 0.015  # so bars do not overlap
            point = Point(
                places[group.corpus] + aside, estimate.value, (estimate.low, estimate.high)
            )
            series[group.series].append(point)
    if study.applies_to(groups):
        for name, shares in study.ACCURACY.items():
            series[name] = [Point(places[size], shares[size]) for size in sizes if size in shares]
    ticks = [(place, str(size)) for size, place in places.items()]
    return _draw(
        "Accuracy against library size", "works in the library", ticks, series, joined=True
    )


def by_tokens(groups: Sequence[Group]) -> str:
    measured = [
        (
            group.series,
            statistics.median(group.usage("tokens_read")),
            estimate.value,
            str(group.corpus),
        )
        for group in groups
        if (estimate := group.accuracy())
    ]
    if study.applies_to(groups):
        measured += [
            (n, read, study.ACCURACY[n][33], "33") for n, read in study.TOKENS_READ_ON_33.items()
        ]
    most = max([100.0, *(read for _, read, _, _ in measured)]) * 1.05
    step = 10 ** math.floor(math.log10(most))
    step = next(size for size in (step // 5, step // 2, step, step * 2) if most / size <= 7)
    series: dict[str, list[Point]] = {group.series: [] for group in groups}
    for name, read, share, size in measured:
        series.setdefault(name, []).append(Point(read / most, share, note=size))
    ticks = [(value / most, f"{value:,}") for value in range(0, int(most), step)]
    axis = "median tokens read for an answer (beside each point, the library's size)"
    return _draw("Accuracy against tokens", axis, ticks, series, joined=False)


def right_against_wrong(groups: Sequence[Group]) -> str | None:
    """None where no answer has a confidence."""
    curves = {group.label: lines for group in groups if (lines := at_lines(group.trials()))}
    if not curves:
        return None
    worst = max(at.wrong / at.total for lines in curves.values() for at in lines)
    step = 5 if worst < 0.3 else 10 if worst < 0.6 else 20
    most = (math.floor(worst * 110 / step) + 1) * step
    series = {
        label: [
            Point(at.wrong / at.total * 100 / most, at.correct / at.total, note=f"{at.line:g}")
            for at in reversed(lines)
        ]
        for label, lines in curves.items()
    }
    ticks = [(percent / most, f"{percent}%") for percent in range(0, min(most, 100) + 1, step)]
    axis = "wrong, and shown as answered (beside each point, the line)"
    return _draw("Correct against wrong, as the line moves", axis, ticks, series, joined=True)


def _draw(
    title: str,
    axis: str,
    ticks: list[tuple[float, str]],
    series: dict[str, list[Point]],
    joined: bool,
) -> str:
    height = _LEGEND_TOP + _LEGEND_STEP * len(series)
    middle = (_LEFT + _RIGHT) / 2
    shapes = [
        f'<rect width="{_WIDTH}" height="{height}" fill="#fff"/>',
        _text(_LEFT, 20, title, 'font-size="14" font-weight="bold"'),
        _text(middle, _BOTTOM + 38, axis, 'text-anchor="middle"'),
        *(_text(_x(place), _BOTTOM + 18, label, 'text-anchor="middle"') for place, label in ticks),
    ]
    for share in (0, 0.25, 0.5, 0.75, 1):
        shapes.append(f'<path d="M{_LEFT} {_y(share)}H{_RIGHT}" stroke="#e4e4e4"/>')
        shapes.append(_text(_LEFT - 8, _y(share) + 4, f"{share:.0%}", 'text-anchor="end"'))
    for number, (name, points) in enumerate(series.items()):
        is_study = name in study.ACCURACY
        colour = (
            _GREYS[list(study.ACCURACY).index(name)]
            if is_study
            else _COLOURS[number % len(_COLOURS)]
        )
        if joined:
            line = " ".join(f"{_x(p.x)},{_y(p.share)}" for p in sorted(points, key=lambda p: p.x))
            dashes = ' stroke-dasharray="4 4"' if is_study else ""
            shapes.append(
                f'<polyline points="{line}" fill="none" stroke="{colour}" '
                f'stroke-width="2"{dashes}/>'
            )
        for point in points:
            x, y = _x(point.x), _y(point.share)
            if point.interval:
                low, high = map(_y, point.interval)
                shapes.append(f'<path d="M{x} {low}V{high}" stroke="{colour}" opacity=".5"/>')
            shapes.append(f'<circle cx="{x}" cy="{y}" r="4" fill="{colour}"/>')
        y = _LEGEND_TOP + _LEGEND_STEP * number
        shapes.append(f'<circle cx="{_LEFT + 4}" cy="{y - 4}" r="4" fill="{colour}"/>')
        shapes.append(
            _text(_LEFT + 14, y, f"{name} (another model, other questions)" if is_study else name)
        )
    shapes += _notes([point for points in series.values() for point in points if point.note])
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" '
        f'role="img" aria-label="{title}" font-family="sans-serif" font-size="12" fill="#222">\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def _notes(points: Sequence[Point]) -> list[str]:
    """Points that nearly coincide share one label, which would otherwise be overprinted."""
    labels: dict[tuple[float, float], list[str]] = {}
    for point in points:
        x, y = _x(point.x), _y(point.share)
        near = (at for at in labels if math.dist(at, (x, y)) < _NOTE_SIZE)
        labels.setdefault(next(near, (x, y)), []).append(point.note)
    return [
        _text(x + 6, y + 14, ", ".join(dict.fromkeys(notes)), f'font-size="{_NOTE_SIZE}"')
        for (x, y), notes in labels.items()
    ]


def _x(place: float) -> float:
    return round(_LEFT + place * (_RIGHT - _LEFT), 1)


def _y(share: float) -> float:
    return round(_BOTTOM - share * (_BOTTOM - _TOP), 1)


def _text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{escape(content)}</text>'
