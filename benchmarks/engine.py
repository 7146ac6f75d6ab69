"""Time the embedded engine beside an earlier checkout's, idle and beside one busy process.

    git worktree add ../before bfef320
    python benchmarks/engine.py tokens ../before
    python benchmarks/engine.py asks ../before

Both get the same model file, and take turns. `tokens` gives llama.cpp's own timings of one prompt,
through `serve`. `asks` times a whole command that follows another, on a new sample question in
each round. Rounds go on for up to --minutes, counted once the model is fetched and the engine
compiled. Use an idle machine.
"""

import argparse
import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeVar

import httpx

from grep_agent.model.local.choice import choose_build
from grep_agent.model.local.engine import becomes_ready
from grep_agent.model.local.weights import DEFAULT_MODEL, get_weights
from grep_agent.records import no_progress

ROOT = Path(__file__).resolve().parent.parent
BUSY_COMMAND = (sys.executable, "-c", "while True: pass")
PROMPT_CHARS, WRITTEN_TOKENS = 600, 8
READING, WRITING, ASKING = "reading, tokens a second", "writing, tokens a second", "ask, seconds"
T = TypeVar("T")


class Figure(NamedTuple):
    what: str
    load: str
    checkout: str
    value: float


@dataclass(frozen=True)
class Checkout:
    name: str
    folder: Path
    weights: Path
    variables: dict[str, str]

    @contextlib.contextmanager
    def started(self, *arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
        own = {k: v for k, v in os.environ.items() if k != "GREP_AGENT_URL"} | self.variables
        with subprocess.Popen(
            [sys.executable, "-m", "grep_agent", *arguments],
            cwd=self.folder,
            env=own | {"PYTHONPATH": str(self.folder), "GREP_AGENT_MODEL": str(self.weights)},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process:
            try:
                yield process
            finally:
                process.terminate()

    def ask(self, question: str, load: str, deadline: float) -> Figure:
        """Raises TimeoutExpired at the deadline."""
        began = time.monotonic()
        flags = ("--texts", str(ROOT / "texts"), "--max-seconds", "0", "--json")
        with under(load), self.started("ask", question, *flags) as process:
            answer = json.loads(process.communicate(timeout=deadline - began)[0])
        if error := answer.get("error"):
            sys.exit(f"{self.folder}: {error}")
        return Figure(ASKING, load, self.name, time.monotonic() - began)

    def speeds(self) -> Iterator[Figure]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        url = f"http://127.0.0.1:{port}"
        prompt = (ROOT / "texts/notes-on-the-marrow-ferry.txt").read_text()[:PROMPT_CHARS]

        def timings(text: str, tokens: int) -> dict[str, float]:
            body = {"prompt": text, "n_predict": tokens, "ignore_eos": True, "cache_prompt": False}
            reply = httpx.post(f"{url}/completion", json=body, timeout=120, trust_env=False)
            return reply.raise_for_status().json()["timings"]

        with self.started("serve", "--port", str(port)) as process:
            if not becomes_ready(url, lambda: process.poll() is None):
                sys.exit(f"serve does not start in {self.folder}; run it there to see why.")
            timings("Hello", 1)  # brings the weights into memory
            for load in ("idle", "busy"):
                with under(load):
                    timed = timings(prompt, WRITTEN_TOKENS)
                yield Figure(READING, load, self.name, timed["prompt_per_second"])
                yield Figure(WRITING, load, self.name, timed["predicted_per_second"])


@contextlib.contextmanager
def under(load: str) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        if load == "busy":
            stack.callback(stack.enter_context(subprocess.Popen(BUSY_COMMAND)).kill)
        yield


def time_tokens(now: Checkout, before: Checkout, deadline: float) -> Iterator[Figure]:
    for _ in rounds(range(3), deadline):
        for checkout in (now, before):
            yield from checkout.speeds()


def time_asks(now: Checkout, before: Checkout, deadline: float) -> Iterator[Figure]:
    """The slowest of a round comes last, where the deadline costs least."""
    lines = (ROOT / "questions/samples.jsonl").read_text(encoding="utf-8").splitlines()
    first, *questions = (json.loads(line)["question"] for line in lines)
    with contextlib.suppress(subprocess.TimeoutExpired):
        for checkout in (before, now):
            checkout.ask(first, "idle", deadline)
        for question in rounds(questions, deadline):
            yield now.ask(question, "idle", deadline)
            yield before.ask(question, "idle", deadline)
            now.ask(first, "idle", deadline)  # or the engine would still hold the same prompt
            yield now.ask(question, "busy", deadline)
            yield before.ask(question, "busy", deadline)


def rounds(items: Iterable[T], deadline: float) -> Iterator[T]:
    """As long as there is time for another like the last."""
    for item in items:
        began = time.monotonic()
        yield item
        if time.monotonic() * 2 - began > deadline:
            return


def print_table(figures: list[Figure]) -> None:
    print("| | machine | before | now | times as quick | runs |\n|---|---|--:|--:|--:|--:|")
    for what, load in dict.fromkeys(figure[:2] for figure in figures):
        old, new = (
            [figure.value for figure in figures if figure[:3] == (what, load, name)]
            for name in ("before", "now")
        )
        if not old:
            print(f"| {what} | {load} | out of time | {median(new):.1f} | | {len(new)} |")
            continue
        before, now = median(old), median(new[: len(old)])
        gain = before / now if what == ASKING else now / before
        print(f"| {what} | {load} | {before:.1f} | {now:.1f} | {gain:.1f} | {len(old)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parts = {"tokens": time_tokens, "asks": time_asks}
    parser.add_argument("part", choices=parts)
    parser.add_argument("baseline", type=Path, help="the folder of the earlier checkout")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--minutes", type=float, default=7.5)
    options = parser.parse_args()
    if not (options.baseline / "grep_agent").is_dir():
        parser.error(f"{options.baseline} is not a checkout of grep-agent")
    weights = get_weights(options.model, no_progress, print)
    print(f"{weights.name}; {choose_build(weights, no_progress, print)}\n", flush=True)
    figures = []
    with tempfile.TemporaryDirectory() as cache:  # or each would drop the other's saved prefixes
        before = Checkout("before", options.baseline.resolve(), weights, {"XDG_CACHE_HOME": cache})
        now = Checkout("now", ROOT, weights, {"GREP_AGENT_KEEP": str(options.minutes * 60)})
        try:
            for figure in parts[options.part](now, before, time.monotonic() + options.minutes * 60):
                figures.append(figure)
                print(*figure[:3], f"{figure.value:.1f}", sep=", ", file=sys.stderr)
        finally:
            with now.started("engine", "stop") as stopping:
                stopping.communicate()
    if not figures:
        sys.exit("The time ran out before the first figure; raise --minutes.")
    print_table(figures)


if __name__ == "__main__":
    main()
