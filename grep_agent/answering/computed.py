"""Answers that code works out for a led model, from its formula or its query on a table."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grep_agent import prompts
from grep_agent.answering.case import Case, Outcome, best_of
from grep_agent.answering.finder import indexes_of
from grep_agent.answering.gather import Gathered, batches
from grep_agent.answering.legend import explains
from grep_agent.answering.verify import Verifier
from grep_agent.compute import ComputeError
from grep_agent.compute.formula import evaluate, shown
from grep_agent.compute.query import Result, describe, run_query
from grep_agent.evidence.amounts import unknown_numbers
from grep_agent.evidence.ground import Grounded
from grep_agent.evidence.passage import Passage, cited
from grep_agent.evidence.reply import parse
from grep_agent.model.protocol import Reply
from grep_agent.question.record import Question
from grep_agent.records import Claim, Step
from grep_agent.untrusted import for_prompt, from_prompt
from grep_agent.wording import counted
from library.inner import Table, fold

_TERM = r"[\s($€£-]*\d[\d.,]*[\s)%]*"
_FORMULA = re.compile(rf"(?:^|=)({_TERM}(?:[-+*/×÷]{_TERM})+)(?==|$)")
_CONSTANTS = (1, 2, 3, 4, 5, 12, 100)  # of means, months and percentages
_QUERY_TOKENS = 90
_SAMPLE_ROWS = 2
_MOST_VALUES = 30
_TABLES = 2
_NAME_CHARS = 80


def formula_in(reply: str) -> str | None:
    """The model's own result, if it wrote one, is ignored: code does the arithmetic."""
    match = _FORMULA.search(parse(reply).text.rstrip(".")) if "=" in reply else None
    return match[1].strip() if match else None


def from_formula(
    case: Case, formula: str, reply: Reply, passages: Sequence[Passage], verifier: Verifier
) -> Outcome:
    try:
        worked = evaluate(formula)
    except ComputeError as error:
        return verifier.refuse(str(error))
    operands = " ; ".join(f"{each:.15g}" for each in worked.operands if each not in _CONSTANTS)
    options = [*([passage] for passage in passages), passages]
    lacking = [unknown_numbers(operands, "\n".join(p.text for p in o), ()) for o in options]
    if all(lacking):
        return verifier.refuse(f"no passage has {', '.join(lacking[-1])}")
    sources = options[lacking.index([])]
    answer = shown(worked.value) + ("%" if re.search(r"[*×]\s*100\W*$", formula) else "")
    calculation = f"{formula} = {answer}"
    case.inquiry.use(lambda: Step("tool", "calculate", answer, {"formula": formula}, calculation))
    quotes = verifier.citer.quote(operands or formula, sources)
    claim = Claim(answer, tuple(replace(each, supports=answer) for each in quotes))
    result = Passage.of_result("calculate", calculation)
    return verifier.weigh(Grounded(claim, (*sources, result)), reply, calculation)


def from_table(
    case: Case, question: Question, gathered: Sequence[Gathered], verifier: Verifier
) -> Outcome:
    """A count needs every row, and so does any question on a table too large to be read."""
    if question.form in ("yes-no", "explain"):
        return None
    large = [each for each in next(batches(case, gathered)) if not each.passage.grid]
    likely = gathered if question.form == "count" else large
    tables = [each.table for each in gathered if each.table]
    sources: dict[Table, Passage] = {}
    for each in likely:
        if each.table and not any(explains(each.table, other) for other in tables):
            sources.setdefault(each.table, each.passage)
    outcome = None
    for table, source in list(sources.items())[:_TABLES]:
        if not case.is_sure(outcome):
            outcome = best_of(outcome, _queried(case, question, table, source, gathered, verifier))
    return outcome


def _queried(
    case: Case,
    question: Question,
    table: Table,
    source: Passage,
    gathered: Sequence[Gathered],
    verifier: Verifier,
) -> Outcome:
    label = source.label
    try:
        described = for_prompt(f"{label}\n{describe(table, _rows_found(case, table, gathered))}")
        task = described + prompts.reminder(for_prompt(question.text))
        reply = case.inquiry.do_task(prompts.QUERY, task, _QUERY_TOKENS)
        if not (written := re.search(r"SELECT\b[^`;]*", from_prompt(reply.text), re.IGNORECASE)):
            return None
        sql = " ".join(written[0].split())
        result = run_query(table, sql)
    except ComputeError as error:
        return verifier.refuse(str(error))
    answer = _worded(result) + _owner(table, sql, result)
    summary = f"{label}, {counted(len(result.used), 'row')}"
    case.inquiry.use(
        lambda: Step("tool", "query", summary, {"query": sql}, f"{described}\n{answer}")
    )
    if not result.used or not answer or len(result.values) > _MOST_VALUES:
        return verifier.refuse(f"the query gives {counted(len(result.used), 'row')}")
    if _counts_a_name(table, sql, result):
        return verifier.refuse("the query counts a row that it has named")
    book = case.finder.book(source.start.work)
    rows = [cited(book.hit(n, book.text(n))) for n in (table.indexes[row] for row in result.used)]
    passage = Passage.of_result("query", f"{label}\n{sql}\n{answer}", rows)
    claim = Claim(answer, verifier.citer.quote(answer, [passage]))
    candidate = verifier.weigh(Grounded(claim, (passage,)), reply, sql)
    told = f"From {len(rows):,} of the table's {counted(len(table.rows), 'row')}."
    return candidate.noting(" ".join([told, *result.notes]))


def _rows_found(case: Case, table: Table, gathered: Sequence[Gathered]) -> list[int]:
    """The rows that the search found show the model how the table spells what was asked."""
    found = (each.passage for each in gathered if each.table == table)
    indexes = (
        n for p in found for n in indexes_of(case.finder.book(p.start.work), p.start, len(p.pieces))
    )
    return [table.indexes.index(n) for n in indexes if n in table.indexes][:_SAMPLE_ROWS]


def _counts_a_name(table: Table, sql: str, result: Result) -> bool:
    """Asked "how many ships has Dover?", a small model counts Dover's row instead of reading it."""
    if "count(" not in sql.lower() or len(result.used) != 1 or result.values != ((1,),):
        return False
    sought = [fold(text.strip("%")) for text in re.findall(r"'([^']+)'", sql)]
    keys = (column for column in zip(*table.rows, strict=True) if len(set(column)) == len(column))
    return any(text in fold(key[result.used[0]]) for key in keys for text in sought)


def _worded(result: Result) -> str:
    rows = (
        [value if isinstance(value, str) else shown(value) for value in row if value is not None]
        for row in result.values
    )
    return "; ".join(dict.fromkeys(", ".join(row) for row in rows if row))


def _owner(table: Table, sql: str, result: Result) -> str:
    """Whose the largest or smallest number is: a small model often selects the number alone."""
    is_extreme = re.search(r"\b(ORDER BY|MAX|MIN)\b", sql, re.IGNORECASE) and len(result.used) == 1
    if not is_extreme or any(isinstance(value, str) for row in result.values for value in row):
        return ""
    names = (cell for cell in table.rows[result.used[0]] if any(map(str.isalpha, cell)))
    return next((f" ({name[:_NAME_CHARS]})" for name in names), "")
