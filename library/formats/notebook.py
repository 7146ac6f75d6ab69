"""Reads a Jupyter notebook: its text, its code, and what the code printed."""

import json
import re
from pathlib import Path
from typing import Any

from library.chapters import Paragraph
from library.formats import html, inline, limits, markdown
from library.formats.encoding import decode

_COLOUR_CODES = re.compile(r"\x1b\[[\d;]*[mK]")
_STAND_IN = re.compile(r"<[^\n]*>")  # printed in place of a picture or a widget


def read(path: Path) -> tuple[str, list[Paragraph]]:
    notebook = json.loads(decode(path.read_bytes()))
    cells = [c for sheet in notebook.get("worksheets", [notebook]) for c in sheet["cells"]]
    paragraphs: list[Paragraph] = []
    for number, cell in enumerate(cells, 1):
        paragraphs += [p._replace(line=None, place=f"cell {number}") for p in _cell(cell)]
        limits.check(len(paragraphs), limits.MAX_LINES, "paragraphs")
    return "", paragraphs


def _cell(cell: dict[str, Any]) -> list[Paragraph]:
    source = _joined(cell.get("source") or cell.get("input"))
    if cell.get("cell_type") != "code":
        return markdown.from_text(source)[1]
    return [
        *inline.code_paragraphs(source),
        *(p for o in cell.get("outputs", ()) for p in _output(o)),
    ]


def _output(output: dict[str, Any]) -> list[Paragraph]:
    versions = output.get("data", {})
    if "<table" in (page := _joined(versions.get("text/html"))):
        return html.parse(page).paragraphs
    if "text/markdown" in versions:
        return markdown.from_text(_joined(versions["text/markdown"]))[1]
    if "ename" in output:
        return inline.code_paragraphs(_joined(f"{output['ename']}: {output.get('evalue', '')}"))
    text = _joined(output.get("text") or versions.get("text/plain"))
    return [] if _STAND_IN.fullmatch(text) else inline.code_paragraphs(text)


def _joined(lines: str | list[str] | None) -> str:
    """A progress bar writes over its own line, and only its last state is seen."""
    text = _COLOUR_CODES.sub("", "".join(lines or ())).encode(errors="replace").decode()
    limits.check_lines(text)
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
