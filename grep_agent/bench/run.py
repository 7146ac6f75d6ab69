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
from grep_agent.bench.gold import gold_passage
from grep_agent.bench.log import Key, Run, open_run, read_run
from grep_agent.bench.questions import Question
from grep_agent.bench.score import score
from grep_agent.bench.suite import Corpus, Suite
from grep_agent.errors import ModelError
from grep_agent.model.local.weights import DEFAULT_MODEL
from grep_agent.model.opening import open_model
from grep_agent.model.protocol import Json, Model
from grep_agent.records import Budget, Progress
from grep_agent.strategies import STRATEGIES, gold
from grep_agent.tools.helped import HelpedToolbox
from grep_agent.tools.toolbox import Search
from library.workers import core_count

_ERRORS_IN_A_ROW = 8  # then the server is taken for dead


@dataclass(frozen=True)
class Plan:
    """All that decides the answers of a run."""

    suite: Suite
    strategy: str
    url: str | None
    model: str | None
    budget: Budget
    runs: int
    seed: int
    search: Search | None = None

    def settings(self, model: str) -> Json:
        corpora = self.suite.corpora
        wording = [text for name, text in vars(prompts).items() if name.isupper()]
        return {
            "suite": self.suite.name,
            "strategy": self.strategy,
            "search": self.search.name if self.search else None,
            "model": model,
            "budget": asdict(self.budget),
            "runs": self.runs,
            "seed": self.seed,
            "corpora": [
                {"size": c.size, "questions": [q.id for q in c.questions]} for c in corpora
            ],
            "prompts": _digest([wording, HelpedToolbox(corpora[0].shelf).schemas()]),
            "questions": _digest(
                [vars(question) | {"line": 0} for question in self.suite.questions]
            ),
            "texts": self.suite.texts,
        }

    def as_run(self, folder: Path | None) -> Run:
        """By default in a folder named after the settings, so that the same command resumes."""
        model = self._model_name()
        settings = self.settings(model)
        sizes = "+".join(str(corpus.size) for corpus in self.suite.corpora)
        name = f"{self.suite.name}-{self.strategy}{'+search' if self.search else ''}-{sizes}"
        name = re.sub(r"[^\w+.-]+", "-", f"{name}-{model.rpartition('/')[2]}")[:100]
        folder = folder or Path("runs", f"{name}-{_digest(settings)[:8]}")
        context = {
            "commit": _commit(),
            "hardware": _hardware(),
            "engine": "server" if self.url else "embedded",
        }
        return Run(folder, settings, context, {q.id: q for q in self.suite.questions}, {})

    def _model_name(self) -> str:
        if self.url and not self.model:
            with open_model(self.url, None) as model:
                return model.name()
        name = self.model or DEFAULT_MODEL
        return Path(name).name if name.lower().endswith(".gguf") else name


@dataclass(frozen=True)
class Job:
    """One repeat of one question on one library."""

    corpus: Corpus
    question: Question
    repeat: int

    @property
    def key(self) -> Key:
        return self.corpus.size, self.question.id, self.repeat


def run_bench(
    plan: Plan,
    folder: Path | None,
    in_flight: int,
    progress: Progress,
    notify: Callable[[str], None],
) -> Run:
    """Ask whatever the run folder has no answer to yet. No model is loaded if that is nothing."""
    # A question's repeats follow each other, so that a server can reuse what it has read.
    jobs = [
        Job(corpus, question, repeat)
        for corpus in plan.suite.corpora
        for question in corpus.questions
        for repeat in range(1, plan.runs + 1)
    ]
    with open_run(plan.as_run(folder)) as (run, append):
        verdicts = {
            key: score(run.questions[key[1]], row["result"]).verdict
            for key, row in run.rows.items()
        }
        verdicts = {key: verdict for key, verdict in verdicts.items() if verdict != "error"}
        waiting = [job for job in jobs if job.key not in verdicts]
        notify(f"{run.folder}: {len(waiting)} of {len(jobs)} answers to go.")
        if waiting:
            with open_model(plan.url, plan.model, progress, notify) as model:
                started = time.monotonic()
                progress("Asking", len(verdicts), len(jobs))
                for done, row in enumerate(_answer_jobs(plan, waiting, model, in_flight), 1):
                    append(row)
                    key = row["corpus"], row["question"], row["repeat"]
                    verdicts[key] = score(run.questions[key[1]], row["result"]).verdict
                    correct = list(verdicts.values()).count("correct")
                    left_min = (time.monotonic() - started) / done * (len(waiting) - done) / 60
                    status = f"{correct} of {len(verdicts)} correct, about {left_min:.0f} min left"
                    progress(f"Asking · {status}", len(verdicts), len(jobs))
        return read_run(run.folder)


def seed_for(run_seed: int, question: Question, repeat: int) -> int:
    """Under one seed for all, every reply would begin with the same draw, lucky or not."""
    return int(_digest([run_seed, question.id, repeat])[:7], 16)


def _answer_jobs(plan: Plan, jobs: Sequence[Job], model: Model, in_flight: int) -> Iterator[Json]:
    """A row for each job, as it finishes."""

    def answer(job: Job) -> Json:
        question, shelf = job.question, job.corpus.shelf
        seed = seed_for(plan.seed, question, job.repeat)
        started = time.time()
        if plan.strategy == "gold":
            strategy = gold(gold_passage(question, shelf) if question.answers else None)
        else:
            strategy = STRATEGIES[plan.strategy]
        result = answer_question(
            question.question,
            shelf,
            model,
            strategy,
            question.works,
            plan.budget,
            seed,
            plan.search,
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
