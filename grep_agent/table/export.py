"""A grid as CSV, XLSX, Markdown or JSON. No cell can act as a formula or as markup."""

import csv
import io
import json
import re
from collections.abc import Callable
from pathlib import Path

from grep_agent.errors import AgentError
from grep_agent.records import Answer, Citation
from grep_agent.table.cells import cell_text, claim_of, kind_of
from grep_agent.table.grid import Grid
from grep_agent.untrusted import encodable, for_markdown, for_terminal
from grep_agent.wording import in_reading_order, where

# Spreadsheets skip leading spaces, and East Asian ones take the full-width signs too.
_FORMULA_START = re.compile(r"\A(?=\s*[=+\-@＝＋－＠])")
_LABEL_COLUMNS = 2
_CELL_WIDTHS = (32, 60, 40)  # answer, quotation, place
_KIND_STYLES: dict[str, dict[str, object]] = {
    "answered": {"bold": True},
    "unsure": {"bg_color": "#FFF2CC"},
    "not_found": {"font_color": "#6B6B6B", "italic": True},
    "unfinished": {"bg_color": "#FCE4D6"},
    "error": {"bg_color": "#FCE4D6"},
}


def citations_of(cell: Answer | None) -> list[Citation]:
    claim = claim_of(cell) if cell else None
    return in_reading_order(claim.citations) if claim else []


def as_document(grid: Grid) -> dict[str, object]:
    """For JSON: a cell has the fields of `ask`."""

    def fields(cell: Answer) -> dict[str, object]:
        return {name: got for name, got in vars(cell).items() if name != "error" or got}

    rows = [vars(row) | {"cells": [c and fields(c) for c in row.cells]} for row in grid.rows]
    return {"questions": grid.questions, "rows": rows, "skipped": grid.skipped}


def as_json(grid: Grid) -> bytes:
    return f"{json.dumps(as_document(grid), default=vars, indent=2)}\n".encode()


def as_csv(grid: Grid) -> bytes:
    stream = io.StringIO()
    # Quoted throughout, so that a semicolon starts no cell where it is the separator.
    csv.writer(stream, quoting=csv.QUOTE_ALL).writerows(
        [_FORMULA_START.sub("'", for_terminal(text)) for text in line] for line in _lines(grid)
    )
    return stream.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def as_xlsx(grid: Grid) -> bytes:
    import xlsxwriter

    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as workbook:
        wrapped = {"text_wrap": True, "valign": "top", "num_format": "@"}
        plain = workbook.add_format(wrapped)
        header = workbook.add_format(wrapped | {"bold": True, "bottom": 1, "bg_color": "#EEEEEE"})
        styles = {kind: workbook.add_format(wrapped | s) for kind, s in _KIND_STYLES.items()}
        sheet = workbook.add_worksheet("Answers")
        for y, line in enumerate(_lines(grid)):
            for x, text in enumerate(line):
                column, part = divmod(x - _LABEL_COLUMNS, len(_CELL_WIDTHS))
                cell = grid.rows[y - 1].cells[column] if y and column >= 0 and not part else None
                style = styles[kind_of(cell)] if cell else plain if y else header
                sheet.write_string(y, x, encodable(text), style)
        widths = (28,) * _LABEL_COLUMNS + _CELL_WIDTHS * len(grid.questions)
        for x, width in enumerate(widths):
            sheet.set_column(x, x, width)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(grid.rows), len(widths) - 1)
    return stream.getvalue()


def with_sources(grid: Grid) -> tuple[list[list[str]], list[Citation]]:
    """The text of each row's cells, with numbers that point into the list of sources."""
    sources: list[Citation] = []

    def marked(cell: Answer | None) -> str:
        first = len(sources) + 1
        sources.extend(citations_of(cell))
        numbers = ", ".join(map(str, range(first, len(sources) + 1)))
        return f"{cell_text(cell)} [{numbers}]" if numbers else cell_text(cell)

    return [[marked(cell) for cell in row.cells] for row in grid.rows], sources


def as_markdown(grid: Grid) -> bytes:
    texts, sources = with_sources(grid)
    lines = [
        ("Work", *grid.questions),
        *((row.file, *cells) for row, cells in zip(grid.rows, texts, strict=True)),
    ]
    table = [f"| {' | '.join(map(for_markdown, line))} |" for line in lines]
    table.insert(1, "|" + " --- |" * len(lines[0]))
    quotes = (
        f"> {for_markdown(source.quote)}\n>\n> {for_markdown(f'[{number}] {where(source)}')}"
        for number, source in enumerate(sources, 1)
    )
    return ("\n\n".join(["\n".join(table), *quotes]) + "\n").encode()


WRITERS: dict[str, Callable[[Grid], bytes]] = {
    "csv": as_csv,
    "xlsx": as_xlsx,
    "md": as_markdown,
    "json": as_json,
}


def check_destination(path: Path) -> None:
    """Before any question is asked."""
    if path.suffix[1:].lower() not in WRITERS:
        raise AgentError(f"{path} names no known format; end it in .csv, .xlsx, .md or .json.")
    if path.is_dir():
        raise AgentError(f"{path} is a folder; give --out the name of a file.")
    if not path.parent.is_dir():
        raise AgentError(f"There is no folder {path.parent}; create it, or give another --out.")


def save(grid: Grid, path: Path) -> None:
    """An earlier file stays whole until the new one is."""
    content = WRITERS[path.suffix[1:].lower()](grid)
    draft = path.resolve().with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path.resolve())
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise AgentError(
            f"{path} was not written ({error.strerror}); close it or give another --out, and "
            "run the command again. The finished cells are kept."
        ) from None


def _lines(grid: Grid) -> list[list[str]]:
    header = ["Work", "File"]
    for question in grid.questions:
        header += [question, f"{question} (quotation)", f"{question} (place)"]
    lines = [header]
    for row in grid.rows:
        lines.append([row.title, row.file])
        for cell in row.cells:
            cited = citations_of(cell)
            quotes = "\n".join(citation.quote for citation in cited)
            lines[-1] += [cell_text(cell), quotes, "\n".join(map(where, cited))]
    return lines
