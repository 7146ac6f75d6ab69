"""Tools whose results are worked out or looked up, and count as evidence under their names."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import NonNegativeInt
from pydantic_core import to_json

from grep_agent.compute.formula import evaluate
from grep_agent.compute.numbers import shown
from grep_agent.compute.query import describe, run_query
from grep_agent.evidence.amounts import unknown_numbers
from grep_agent.evidence.passage import Passage
from grep_agent.records import Citation
from grep_agent.tools.desk import Desk, Result, place_in_file, shortened
from grep_agent.tools.listing import Work
from grep_agent.tools.schema import CallError, Tool
from grep_agent.untrusted import encodable, for_prompt
from grep_agent.wording import counted
from library.inner import Book, words

_ROWS_CITED = 30
_HEADERS_CHARS = 200
_SUMMARY_CHARS = 80
# Counts of terms, percentages, and the steps between units.
_CONSTANTS = {*range(1, 13), 24, 52, 60, 100, 365, 1000, 1024}


def query_table(
    desk: Desk,
    work: Work,
    sql: Annotated[str, "One SQLite SELECT ... FROM t. Without it, the columns are listed."] = "",
    table: Annotated[NonNegativeInt, "Its number, if the work has several."] = 0,
) -> Result:
    """Count, sum, sort or filter all the rows of a table."""
    book = desk.find(work)
    tables = desk.tables(book)
    if not tables:
        raise CallError(f"{book.file} has no table that can be queried; use read.")
    if len(tables) > 1 and not 0 < table <= len(tables):
        return _list_tables(desk, book)
    number = table if len(tables) > 1 else 1
    chosen = tables[number - 1]
    source = f"Table {number} of {place_in_file(book, chosen.indexes[0])}"
    if not sql:
        return desk.tell(source, describe(chosen).split("\n"))
    if "from" not in words(sql):
        raise CallError("The query reads no table; write it as SELECT ... FROM t.")
    found = run_query(chosen, sql)
    if not found.values:
        return Result("no row", for_prompt(f"No row matches. {describe(chosen)}"))
    rows = desk.fitting_lines(" | ".join(map(shown, row)) for row in found.values)
    notes = list(found.notes)
    if len(rows) < len(found.values):
        notes.append(f"Only {len(rows)} of {len(found.values)} rows fit. Use LIMIT and OFFSET.")
    query = " ".join(sql.split())
    text = "\n".join([f"{source}: {query}", " | ".join(found.columns), *rows, *notes])
    used = [chosen.indexes[row] for row in found.used[:_ROWS_CITED]]
    cited = Passage.of_texts(book, ((at, book.text(at)) for at in used)).pieces if used else ()
    summary = shortened(rows[0], _SUMMARY_CHARS) if len(rows) == 1 else counted(len(rows), "row")
    return Result(summary, _worked_out(desk, "query_table", text, cited, query))


def calculate(
    desk: Desk, formula: Annotated[str, "Numbers from the texts, with + - * / and brackets."]
) -> Result:
    """Work out a sum exactly."""
    computed = evaluate(formula)
    operands = [f"{operand:.15g}" for operand in dict.fromkeys(computed.operands)]
    listed = " ; ".join(operands)
    # Or any number could be made into evidence, by adding nothing to it.
    unknown = unknown_numbers(listed, desk.known_text(), ())
    unknown = [number for number in unknown if float(number) not in _CONSTANTS]
    if desk.question and unknown:
        raise CallError(f"No passage has {unknown[0]}; find it in the texts first.")
    equation = f"{' '.join(formula.split())} = {shown(computed.value)}"
    passages = desk.evidence.passages.values()
    if len(unknown_numbers(listed, "\n".join(p.text for p in passages), ())) == len(operands):
        return Result(equation, for_prompt(equation))
    pieces = [piece for p in passages for piece in (p.rows if p.is_result else p.pieces)]
    holders = (
        next((piece for piece in pieces if not unknown_numbers(operand, piece.quote, ())), None)
        for operand in operands
    )
    cited = list(dict.fromkeys(filter(None, holders)))
    return Result(equation, _worked_out(desk, "calculate", equation, cited, equation))


def call_function(desk: Desk, tool: Tool, arguments: inspect.BoundArguments) -> Result:
    """One of the caller's own. What it raises goes back to the model, and is no evidence."""
    given = [f"{name}: {value}" for name, value in arguments.arguments.items()]
    values = list(map(str, arguments.arguments.values()))
    arguments.apply_defaults()
    try:
        value = tool.function(*arguments.args, **arguments.kwargs)
        text = value if isinstance(value, str) else to_json(value, fallback=str).decode()
    except Exception as error:
        cause = shortened(f"{type(error).__name__}: {error}", desk.room_chars)
        raise CallError(f"{tool.name} failed ({cause}).") from None
    if value is None or not text.strip():
        return Result("nothing", f"{tool.name} returned nothing.")
    # An argument says what the result is about, unless the model made it up.
    known = set(words(desk.known_text()))
    about = [each for each, v in zip(given, values, strict=True) if known.issuperset(words(v))]
    passage = Passage.of_result(tool.name, encodable(text[: desk.room_chars]))
    result = desk.show([replace(passage, heading=" ".join(", ".join(about).split()))])
    if len(text) > desk.room_chars:
        result += f" …\n\nOnly {desk.room_chars:,} of {len(text):,} characters fit. Ask for less."
    return Result(shortened(" ".join(text[:_HEADERS_CHARS].split()), _SUMMARY_CHARS), result)


def _worked_out(desk: Desk, tool: str, text: str, rows: Sequence[Citation], working: str) -> str:
    passage = Passage.of_result(tool, text, rows)
    desk.calculations[passage] = working
    return desk.show([passage]) if desk.question else for_prompt(text)


def _list_tables(desk: Desk, book: Book) -> Result:
    tables = desk.tables(book)
    lines = desk.fitting_lines(
        f"{number}. {' › '.join(book.section(table.indexes[0])[-1:])} "
        f"({counted(len(table.rows), 'row')}): "
        + shortened(", ".join(table.headers), _HEADERS_CHARS)
        for number, table in enumerate(tables, 1)
    )
    rest = ["For the others: grep tells a row's table."] if len(lines) < len(tables) else []
    summary = f"{counted(len(tables), 'table')} in {book.file}"
    return Result(summary, for_prompt("\n".join([f"{summary}; give its number:", *lines, *rest])))
