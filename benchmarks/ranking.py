"""How often ranked grep has the answer in its first five snippets, and what each technique adds.

    python benchmarks/ranking.py nautilus-16=NOVELS verne-dev=NOVELS questions.jsonl=TEXTS

It uses no model. With --whole, only the ranking as it ships is measured. With --sample N, a
larger suite is cut to a seeded sample.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

from grep_agent.bench.score import names
from grep_agent.bench.suite import Corpus, load_suite
from grep_agent.records import no_progress
from library.rank import best_passages
from library.rank.weights import Weights
from library.sentences import as_hit
from library.shelf import scan

WHOLE = Weights()
VARIANTS = {
    "whole": WHOLE,
    "keeping function words": replace(WHOLE, drop_function_words=False),
    "keeping word endings": replace(WHOLE, cut_endings=False),
    "without the work's own frequencies": replace(WHOLE, work=0, name_in_work=0),
    "without titles and headings": replace(WHOLE, title=1e-12, heading=0, heading_pair=0),
    "without the wider surroundings": replace(WHOLE, around=0),
    "without judging sentences": replace(
        WHOLE, in_sentence=0, exact_form=0, word_pairs=0, new_name=0
    ),
}


def found_in_five(corpus: Corpus, weights: Weights, sample: int | None) -> str:
    catalog = scan(corpus.shelf)
    answerable = [question for question in corpus.questions if question.answers]
    if sample and sample < len(answerable):
        answerable = random.Random(0).sample(answerable, sample)
    found = 0
    for question in answerable:
        _, passages = best_passages(catalog.select(question.works), question.question, 5, weights)
        found += any(names(as_hit(p.book, p.sentences).snippet, question.answers) for p in passages)
    return f"{found}/{len(answerable)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", metavar="QUESTIONS=TEXTS")
    parser.add_argument("--whole", action="store_true")
    parser.add_argument("--sample", type=int)
    arguments = parser.parse_args()
    pairs = [suite.split("=") for suite in arguments.suites]
    corpora = [load_suite(name, Path(texts), None, no_progress).corpora[0] for name, texts in pairs]
    print("| ranking |", " | ".join(name for name, _ in pairs), "|")
    print("|---" + "|--:" * len(pairs) + "|")
    for name, weights in list(VARIANTS.items())[: 1 if arguments.whole else None]:
        cells = " | ".join(found_in_five(corpus, weights, arguments.sample) for corpus in corpora)
        print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
