"""What each of the checked strategy's techniques adds, with a real model. Prints totals only.

    python benchmarks/ablation.py --url URL --texts NOVELS --questions verne-held-out

Every variant meets the same replies to the same prompts, so they differ only by the technique.
Replies are kept in --replies, which makes a stopped run resumable.
"""

import argparse
import contextlib
import shelve
import statistics
from collections import Counter
from dataclasses import asdict, replace
from importlib import import_module
from itertools import islice
from pathlib import Path
from unittest.mock import patch

from grep_agent.api import answer_question
from grep_agent.bench.run import seed_for
from grep_agent.bench.score import score
from grep_agent.bench.suite import load_suite
from grep_agent.model.client import Client
from grep_agent.model.protocol import Reply, Request
from grep_agent.records import Budget, no_progress
from grep_agent.strategies import STRATEGIES, leads, sceptic

checked = import_module("grep_agent.strategies.checked")
NO_SECOND_LOOK = (sceptic.Sceptic, "look_again", lambda judge, accepted, reply: accepted)
NO_GUESS_CHECK = (sceptic.Sceptic, "is_direct", lambda *_: True)
NO_SUBJECT_CHECK = (sceptic.Sceptic, "is_on_subject", lambda *_: True)
VARIANTS: dict[str, list[tuple[object, str, object]]] = {
    "checked, whole": [],
    "without the second look": [NO_SECOND_LOOK],
    "without any of the sceptic's checks": [NO_SECOND_LOOK, NO_GUESS_CHECK, NO_SUBJECT_CHECK],
    "with only the first two passages": [
        (
            leads.Leads,
            "__iter__",
            lambda found, batches=leads.Leads.__iter__: islice(batches(found), 1),
        )
    ],
    "without translation": [(leads.Leads, "_translate", lambda *_: None)],
    "without completing the phrase": [(checked, "completed", lambda answer, *_: answer)],
}


class RememberingClient(Client):
    replies: shelve.Shelf[Reply]

    def complete(self, request: Request) -> Reply:
        key = repr(replace(request, deadline=None))
        if key not in self.replies:
            self.replies[key] = super().complete(request)
            self.replies.sync()
        return self.replies[key]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", required=True)
    parser.add_argument("--texts", type=Path, default=Path("texts"))
    parser.add_argument("--questions", default="verne-dev")
    parser.add_argument("--replies", default="runs/ablation-replies")
    arguments = parser.parse_args()
    corpus = load_suite(arguments.questions, arguments.texts, None, no_progress).corpora[0]
    Path(arguments.replies).parent.mkdir(parents=True, exist_ok=True)
    model = RememberingClient(arguments.url)
    print("| variant | correct | wrong | not found | errors | median tokens read |")
    print("|---|--:|--:|--:|--:|--:|")
    with shelve.open(arguments.replies) as model.replies:
        for name, changes in VARIANTS.items():
            with contextlib.ExitStack() as stack:
                for change in changes:
                    stack.enter_context(patch.object(*change))
                answers = [
                    answer_question(
                        each.question,
                        corpus.shelf,
                        model,
                        STRATEGIES["checked"],
                        each.works,
                        Budget(seconds=None),
                        seed_for(0, each, 1),
                    )
                    for each in corpus.questions
                ]
            verdicts = Counter(
                score(question, asdict(answer)).verdict
                for question, answer in zip(corpus.questions, answers, strict=True)
            )
            read = statistics.median(each.usage.tokens_read for each in answers)
            counts = " | ".join(
                str(verdicts[v]) for v in ("correct", "wrong", "not_found", "error")
            )
            print(f"| {name} | {counts} | {read:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
