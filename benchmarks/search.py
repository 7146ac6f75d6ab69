"""What each stage of hybrid search finds in its first five snippets, and how long it takes.

    python benchmarks/search.py QUESTIONS TEXTS [--sample N] [--rerankers NAME ...]

It uses no language model, and makes any vectors that are missing.
"""

import argparse
import random
import statistics
import time
from collections import Counter, defaultdict
from pathlib import Path

from grep_agent.bench.score import names
from grep_agent.bench.suite import load_suite
from grep_agent.records import no_progress
from grep_agent.search import open_search
from grep_agent.search.encoder import Encoder
from grep_agent.search.hybrid import RERANKER
from library.rank import rank
from library.shelf import scan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions")
    parser.add_argument("texts", type=Path)
    parser.add_argument("--sample", type=int)
    parser.add_argument("--rerankers", nargs="*", default=[RERANKER])
    arguments = parser.parse_args()
    corpus = load_suite(arguments.questions, arguments.texts, None, no_progress).corpora[0]
    questions = [question for question in corpus.questions if question.answers]
    questions = random.Random(0).sample(questions, arguments.sample or len(questions))
    search = open_search()
    rerankers = {name: Encoder(name, no_progress) for name in arguments.rerankers}
    started = time.perf_counter()
    search.prepare(corpus.shelf)
    print(f"Prepared in {time.perf_counter() - started:.0f} s.")

    found: Counter[str] = Counter()
    times = defaultdict(list)
    for question in questions:
        books, query = scan(corpus.shelf).select(question.works), question.question
        marks = [time.perf_counter()]
        results = {"keywords": rank(books, query, 5).hits}
        marks.append(time.perf_counter())
        stages = search.stages(books, query, 5)
        marks += [time.perf_counter()] * 2
        results |= {"meaning": tuple(stages.meaning), "fusion": tuple(stages.fused)}
        for name, search.reranker in rerankers.items():
            results[f"reranked by {name}"] = tuple(search.reranked(query, stages.fused))
            marks.append(time.perf_counter())
        for place, (stage, hits) in enumerate(results.items()):
            found[stage] += any(names(hit.snippet, question.answers) for hit in hits[:5])
            times[stage].append(marks[place + 1] - marks[place - (stage == "fusion")])
    print("| stage | answer in the first five | median ms |\n|---|--:|--:|")
    for stage, seconds in times.items():
        median_ms = statistics.median(seconds) * 1000
        print(f"| {stage} | {found[stage]}/{len(questions)} | {median_ms:.0f} |")


if __name__ == "__main__":
    main()
