"""Put a suite's questions through the agent, and write each answer down as it comes."""

import contextlib
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from grep_agent.bench import log
from grep_agent.bench.gold import gold_passage, is_stated
from grep_agent.bench.log import Key, Run
from grep_agent.bench.plan import Plan
from grep_agent.bench.questions import Question
from grep_agent.bench.replay import RecordingModel, read_recording
from grep_agent.bench.score import score
from grep_agent.bench.suite import Corpus, Size
from grep_agent.errors import AgentError, BenchError, ModelError
from grep_agent.model.opening import open_model
from grep_agent.model.profile import profile_for
from grep_agent.model.protocol import Json, Model
from grep_agent.records import Progress, Usage
from grep_agent.session import Session, fingerprint, with_model
from grep_agent.strategies import Strategy, gold

_ERRORS_IN_A_ROW = 8  # then the server is taken for dead
# A short task takes the likeliest reply, as in `ask`. To tell anything new, a repeat must sample.
_REPEAT_HEAT = 0.1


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
    """Ask whatever the run folder has no answer to yet. No model is loaded if none is needed."""
    # A question's repeats follow each other, so that a server can reuse what it has read.
    jobs = [
        Job(corpus, question, repeat)
        for corpus in plan.suite.corpora
        for question in corpus.questions
        for repeat in range(1, plan.runs + 1)
    ]
    with contextlib.ExitStack() as stack:
        name = plan.model_name()
        model = _recording_model(plan, name, stack, progress, notify)
        wanted = _wanted_run(plan, name, model, folder, progress)
        run = stack.enter_context(log.open_run(wanted))
        verdicts = {key: _verdict(run, row) for key, row in run.rows.items()}
        verdicts = {key: verdict for key, verdict in verdicts.items() if verdict != "error"}
        waiting = [job for job in jobs if job.key not in verdicts]
        if waiting and run.format != log.FORMAT:
            raise BenchError(
                f"{run.folder} was begun by an earlier grep-agent, which answered in another way; "
                "see what it holds with grep-agent report, and run into another --out."
            )
        notify(f"{run.folder}: {len(waiting)} of {len(jobs)} answers to go.")
        if not waiting:
            return run
        append = stack.enter_context(log.appending(run.folder / log.ANSWERS))
        model.record_with(stack.enter_context(log.appending(run.folder / log.REPLIES)))
        model.name()  # with nothing to replay, it loads now and not on a question's time
        plan = replace(plan, profile=run.settings["profile"])
        sessions = {
            corpus.size: stack.enter_context(_session(plan, corpus, model, progress))
            for corpus in plan.suite.corpora
        }
        started = time.monotonic()
        progress("Asking", len(verdicts), len(jobs))
        rows = _in_threads(lambda job: _answer(plan, job, sessions, model), waiting, in_flight)
        for done, row in enumerate(_while_alive(rows), 1):
            append(row | {"context": wanted.context})
            verdicts[row["corpus"], row["question"], row["repeat"]] = _verdict(run, row)
            correct = list(verdicts.values()).count("correct")
            left_min = (time.monotonic() - started) / done * (len(waiting) - done) / 60
            status = f"{correct} of {len(verdicts)} correct, about {left_min:.0f} min left"
            progress(f"Asking · {status}", len(verdicts), len(jobs))
        return log.read_run(run.folder)


def seed_for(run_seed: int, question: Question, repeat: int) -> int:
    """Under one seed for all, every reply would begin with the same draw, lucky or not."""
    return int(log.digest([run_seed, question.id, repeat])[:7], 16)


def _recording_model(
    plan: Plan,
    name: str,
    stack: contextlib.ExitStack,
    progress: Progress,
    notify: Callable[[str], None],
) -> RecordingModel:
    def opening() -> Model:
        """Its errors are the bench's, so that they end the run and not just one question."""
        try:
            if not plan.replays or plan.live_model_name() == name:
                return stack.enter_context(open_model(plan.url, plan.model, progress, notify))
        except AgentError as error:
            raise BenchError(str(error)) from None
        raise BenchError(
            f"The replay lacks a reply that is needed from {name}; "
            "say where that model is with --url or --model, and run again."
        )

    recording = read_recording(plan.replays, name)
    if plan.replays and not recording.outcomes:
        notify(f"The replay has no replies from {name}, so everything is asked.")
    return RecordingModel(recording, opening)


def _wanted_run(
    plan: Plan, name: str, model: Model, folder: Path | None, progress: Progress
) -> Run:
    """The profile is chosen when a run begins, and then stays."""
    with _session(plan, plan.suite.corpora[0], model, progress) as session:
        settings = plan.settings(name, fingerprint(session))
    folder = folder or plan.default_folder(settings)
    if not plan.profile:
        is_begun = (folder / log.HEADER).exists()
        chosen = log.read_settings(folder).get("profile") if is_begun else profile_for(model).name
        settings["profile"] = chosen
    return Run(folder, settings, plan.context(), {q.id: q for q in plan.suite.questions}, {})


def _session(plan: Plan, corpus: Corpus, model: Model, progress: Progress) -> Session:
    session = Session(
        corpus.shelf,
        url=plan.url,
        profile=plan.profile,
        search=plan.search,
        min_confidence=plan.min_confidence,
        progress=progress,
    )
    return with_model(session, model)


def _answer(plan: Plan, job: Job, sessions: dict[Size, Session], model: RecordingModel) -> Json:
    question, seed = job.question, seed_for(plan.seed, job.question, job.repeat)
    strategy: str | Strategy = plan.strategy
    if strategy == "gold":
        strategy = gold(gold_passage(question, job.corpus.shelf))
    started = time.time()
    with model.counting(_REPEAT_HEAT if job.repeat > 1 else 0) as tally:
        result = sessions[job.corpus.size].ask(
            question.question,
            works=question.works,
            strategy=strategy,
            budget=plan.budget,
            seed=seed,
        )
    loading = Usage(seconds=-tally.loading_s, model_seconds=-tally.loading_s)
    return {
        "corpus": job.corpus.size,
        "question": question.id,
        "repeat": job.repeat,
        "seed": seed,
        "started": round(started, 3),
        "replayed": tally.replayed,
        "asked": tally.asked,
        "stated": is_stated(question, job.corpus.shelf),
        "result": asdict(replace(result, usage=result.usage + loading)),
    }


def _verdict(run: Run, row: Json) -> str:
    return score(run.questions[row["question"]], row["result"]).verdict


def _while_alive(rows: Iterator[Json]) -> Iterator[Json]:
    errors = 0
    for row in rows:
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
