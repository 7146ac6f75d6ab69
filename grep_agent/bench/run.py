"""Put a suite's questions through the agent, and write each answer down as it comes."""

import hashlib
import json
import os
import platform
import queue
import re
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from grep_agent import prompts
from grep_agent.api import answer_question
from grep_agent.bench.log import Key, Run
from grep_agent.bench.questions import Question
from grep_agent.bench.suite import Corpus, Suite, gold_passage
from grep_agent.errors import ModelError
from grep_agent.model.protocol import Json, Model
from grep_agent.records import Budget
from grep_agent.strategies import STRATEGIES, gold
from grep_agent.tools.helped import HelpedToolbox
from grep_agent.tools.toolbox import Search
from library.workers import core_count

_ERRORS_IN_A_ROW = 8  # then the server is taken for dead


@dataclass(frozen=True)
class Plan:
    """All that decides the answers of a run. `search` names its models, if it is on."""

    suite: Suite
    strategy: str
    model: str
    budget: Budget
    runs: int
    seed: int
    search: str | None = None

    def settings(self) -> Json:
        corpora = self.suite.corpora
        wording = [text for name, text in vars(prompts).items() if name.isupper()]
        return {
            "suite": self.suite.name,
            "strategy": self.strategy,
            "search": self.search,
            "model": self.model,
            "budget": asdict(self.budget),
            "runs": self.runs,
            "seed": self.seed,
            "corpora": [{"size": c.size, "questions": [q.id for q in c.questions]} for c in corpora],
            "prompts": _digest([wording, HelpedToolbox(corpora[0].shelf).schemas()]),
            "questions": _digest([vars(question) | {"line": 0} for question in self.suite.questions]),
            "texts": self.suite.texts,
        }

    def as_run(self, folder: Path | None, server: str) -> Run:
        """By default in a folder named after the settings, so that the same command resumes."""
        settings = self.settings()
        sizes = "+".join(str(corpus.size) for corpus in self.suite.corpora)
        name = f"{self.suite.name}-{self.strategy}{'+search' if self.search else ''}-{sizes}"
        name = re.sub(r"[^\w+.-]+", "-", f"{name}-{self.model.rpartition('/')[2]}")[:100]
        folder = folder or Path("runs", f"{name}-{_digest(settings)[:8]}")
        context = {"commit": _commit(), "hardware": _hardware(), "server": server}
        return Run(folder, settings, context, {q.id: q for q in self.suite.questions}, {})


@dataclass(frozen=True)
class Job:
    """One repeat of one question on one library."""

    corpus: Corpus
    question: Question
    repeat: int

    @property
    def key(self) -> Key:
        return self.corpus.size, self.question.id, self.repeat


def jobs_of(plan: Plan) -> list[Job]:
    """A question's repeats follow each other, so that a server can reuse what it has read."""
    return [
        Job(corpus, question, repeat)
        for corpus in plan.suite.corpora
        for question in corpus.questions
        for repeat in range(1, plan.runs + 1)
    ]


def is_finished(run: Run, job: Job) -> bool:
    return job.key in run.rows and run.rows[job.key]["result"]["stop"] != "error"


def answer_jobs(
    plan: Plan, jobs: Sequence[Job], model: Model, search: Search | None, in_flight: int
) -> Iterator[Json]:
    """A row for each job, as it finishes."""

    def answer(job: Job) -> Json:
        question, shelf = job.question, job.corpus.shelf
        seed = int(_digest([plan.seed, question.id, job.repeat])[:7], 16)
        started = time.time()
        if plan.strategy == "gold":
            strategy = gold(gold_passage(question, shelf) if question.answers else None)
        else:
            strategy = STRATEGIES[plan.strategy]
        result = answer_question(
            question.question, shelf, model, strategy, question.works, plan.budget, seed, search
        )
        size, name, repeat = job.key
        row = {"corpus": size, "question": name, "repeat": repeat, "seed": seed}
        return row | {"started": round(started, 3), "result": asdict(result)}

    errors = 0
    for row in _in_threads(answer, jobs, in_flight):
        yield row
        errors = errors + 1 if row["result"]["stop"] == "error" else 0
        if errors >= _ERRORS_IN_A_ROW and "does not answer" in row["result"]["error"]:
            raise ModelError(f"{row['result']['error']} The same command then resumes the run.")


def _in_threads(work: Callable[[Job], Json], jobs: Sequence[Job], count: int) -> Iterator[Json]:
    """Daemon threads, unlike an executor's, do not make Ctrl-C wait for the model."""
    finished: queue.SimpleQueue[Json | BaseException] = queue.SimpleQueue()

    def attempt(job: Job) -> None:
        try:
            finished.put(work(job))
        except BaseException as error:
            finished.put(error)

    for turn in range(len(jobs) + count):
        if turn >= count:
            outcome = finished.get()
            if isinstance(outcome, BaseException):
                raise outcome
            yield outcome
        if turn < len(jobs):
            threading.Thread(target=attempt, args=(jobs[turn],), daemon=True).start()


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _commit() -> str | None:
    root = Path(__file__).parents[2]
    if not (root / ".git").exists():
        return None
    try:
        command = ["git", "-C", str(root), "describe", "--always", "--dirty"]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
    except OSError:
        return None


def _hardware() -> str:
    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", details.read_text()) if details.exists() else None
    parts = [named[1] if named else platform.machine(), f"{core_count()} cores"]
    if hasattr(os, "sysconf"):
        parts.append(f"{os.sysconf('SC_PAGE_SIZE') * os.sysconf('SC_PHYS_PAGES') / 2**30:.0f} GiB")
    return ", ".join([*parts, platform.system()])
