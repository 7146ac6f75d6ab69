"""How often ranked grep has the answer in its first snippets. It uses no model.

    python benchmarks/ranking.py verne-dev=NOVELS questions.jsonl=TEXTS --baseline bfef320

A question counts if the snippets from its own file name every part of its answer. Kinds whose
answer stands in no one place are left out. With --half, a file's first or second half is asked.
With --techniques, each of the ranking's techniques is turned off in turn.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from revision import checked_out

from grep_agent.bench.questions import Question
from grep_agent.bench.score import names
from grep_agent.bench.suite import Suite, load_suite
from grep_agent.records import no_progress
from library.rank import best_passages
from library.rank.weights import Weights
from library.sentences import as_hit
from library.shelf import scan

DEPTHS = (1, 2, 4, 12)  # the reranker sees twelve
WORKED_OUT = ("aggregate", "two-document", "arithmetic", "count", "comparison")
WHOLE = Weights()
TECHNIQUES = {
    "keeping function words": replace(WHOLE, drop_function_words=False),
    "keeping word endings": replace(WHOLE, cut_endings=False),
    "not looking inside words": replace(WHOLE, inside_words=False),
    "without the work's own frequencies": replace(WHOLE, work=0, name_in_work=0),
    "without titles, paths and headings": replace(
        WHOLE, title=1e-12, heading=0, in_headings=0, heading_pair=0, whole_heading=0
    ),
    "without the wider surroundings": replace(WHOLE, around=0, section=0),
    "without judging sentences": replace(
        WHOLE, in_sentence=0, exact_form=0, word_pairs=0, new_name=0, opening=0
    ),
}
IN_BASELINE = """
import json, sys, library, library.edited
folder, files, edits, limit, asked = json.load(sys.stdin)
edits = {file: list(map(tuple, pairs)) for file, pairs in edits.items()}
shelf = library.edited.EditedShelf(folder, edits, files=set(files))
found = (library.grep(shelf, text, works=works, limit=limit, ranked=True) for text, works in asked)
json.dump([[(hit.file, hit.snippet) for hit in each.hits] for each in found], sys.stdout)
"""

Snippets = Sequence[tuple[str, str]]  # each after its file


def questions_of(suite: Suite, half: str | None) -> list[Question]:
    middle = len(suite.questions) // 2
    chosen = {None: slice(None), "first": slice(middle), "second": slice(middle, None)}[half]
    return [
        question
        for question in suite.questions[chosen]
        if question.answers and not question.yes_or_no and question.kind not in WORKED_OUT
    ]


def ranked(suite: Suite, questions: Sequence[Question], weights: Weights) -> list[Snippets]:
    catalog = scan(suite.corpora[0].shelf)
    found = (
        best_passages(catalog.select(each.works), each.question, DEPTHS[-1], weights)[1]
        for each in questions
    )
    return [[(p.book.file, as_hit(p.book, p.sentences).snippet) for p in each] for each in found]


def ranked_in(
    checkout: Path, texts: Path, suite: Suite, questions: Sequence[Question]
) -> list[Snippets]:
    edits: dict[str, list[tuple[str, str]]] = {}
    for question in suite.questions:
        edits.setdefault(question.file, []).extend(question.edits)
    asked = [(question.question, question.works) for question in questions]
    printed = subprocess.check_output(
        [sys.executable, "-c", IN_BASELINE],
        input=json.dumps([str(texts.resolve()), list(suite.texts), edits, DEPTHS[-1], asked]),
        text=True,
        cwd=checkout,
        env=os.environ | {"XDG_CACHE_HOME": str(checkout / "cache")},
    )
    return list(json.loads(printed))


def has_answer(question: Question, snippets: Snippets) -> bool:
    own = [text for file, text in snippets if question.file in ("", file)]
    return all(any(names(text, part) for text in own) for part in question.parts)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", metavar="QUESTIONS=TEXTS")
    parser.add_argument("--half", choices=["first", "second"])
    parser.add_argument("--baseline", metavar="REVISION")
    parser.add_argument("--techniques", action="store_true")
    options = parser.parse_args()
    if not all("=" in pair for pair in options.suites):
        parser.error("name each set as QUESTIONS=TEXTS")
    print_row("set", "ranking", "questions", *(f"first {depth}" for depth in DEPTHS))
    print_row("---", "---", *["--:"] * (len(DEPTHS) + 1))
    with tempfile.TemporaryDirectory() as scratch:
        baseline = options.baseline and checked_out(options.baseline, scratch)
        for source, _, texts in (pair.partition("=") for pair in options.suites):
            suite = load_suite(source, Path(texts), None, no_progress)
            questions = questions_of(suite, options.half)
            variants = {"now": WHOLE} | (TECHNIQUES if options.techniques else {})
            results = {name: ranked(suite, questions, each) for name, each in variants.items()}
            if baseline:
                results[options.baseline] = ranked_in(baseline, Path(texts), suite, questions)
            for name, found in results.items():
                pairs = list(zip(questions, found, strict=True))
                counts = (sum(has_answer(q, each[:n]) for q, each in pairs) for n in DEPTHS)
                print_row(suite.name, name, len(questions), *counts)


if __name__ == "__main__":
    main()
