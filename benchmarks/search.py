"""What each stage of hybrid search finds in its first five snippets, and how long it takes.

    python benchmarks/search.py QUESTIONS TEXTS [--sample N] [--rerankers NAME ...]

It uses no language model, and makes any vectors that are missing. Beside it,
search-questions.jsonl has model-labelled questions on the Verne novels, reworded or in English.
Their facts are not edited, so they suit no test of a language model.
"""

import argparse
import contextlib
import random
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from grep_agent.bench.score import names
from grep_agent.bench.suite import load_suite
from grep_agent.records import no_progress
from grep_agent.search import open_search
from grep_agent.search.encoder import Encoder
from grep_agent.search.hybrid import RERANKED
from grep_agent.search.rerank import RERANKER
from library.rank import rank
from library.shelf import scan

FIRST = 5


@contextlib.contextmanager
def timed(milliseconds: list[float]) -> Iterator[None]:
    started = time.perf_counter()
    yield
    milliseconds.append((time.perf_counter() - started) * 1000)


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
    within_reach = 0
    times: dict[str, list[float]] = defaultdict(list)
    for question in questions:
        books, query = scan(corpus.shelf).select(question.works), question.question
        with timed(times["keywords"]):
            results = {"keywords": list(rank(books, query, FIRST).hits)}
        with timed(times["fusion"]):
            stages = search.stages(books, query, FIRST)
        results |= {"meaning": stages.meaning, "fusion": stages.fused}
        for name, search.reranker in rerankers.items():
            with timed(times[name]):
                results[name] = search.reranked(query, stages.fused)
        for stage, hits in results.items():
            found[stage] += any(names(hit.snippet, question.answers) for hit in hits[:FIRST])
        within_reach += any(names(hit.snippet, question.answers) for hit in stages.fused[:RERANKED])
    print("| stage | answer in the first five | median ms |\n|---|--:|--:|")
    for stage, count in found.items():
        median = f"{statistics.median(times[stage]):.0f}" if times[stage] else ""
        print(f"| {stage} | {count}/{len(questions)} | {median} |")
    print("Fusion's time includes both its rankings. A reranker's is its own.")
    print(f"{within_reach} answers are among the {RERANKED} passages that a reranker sees.")


if __name__ == "__main__":
    main()
