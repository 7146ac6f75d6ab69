"""Time the commands beside ripgrep, and beside an earlier revision. Linux, with `rg`.

    python benchmarks/speed.py NOVELS --baseline bfef320

NOVELS is a folder of text files, from which three libraries are made: short notes, ten copies of
the whole, and one large text. Each time is the best of several runs, taken in turns, with the
cache filled. `ask` talks to a server that declines at once. Use an idle machine, or else --cpu.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from revision import ROOT, checked_out

from library.formats.encoding import decode

RARE, COMMON, EXPRESSION = "maelstrom", "capitaine", r"\bcapitaine [a-z]+o\b"
QUESTION = "Quel chimiste a inventé les capsules de verre que lancent les fusils ?"
NOTE_CHARS = 600
LARGE_BYTES = 90_000_000


class Cost(NamedTuple):
    seconds: float
    peak_mb: float  # of the largest process, and never less than this script's own


class Declining(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.reply({"data": [{"id": "declining-3b"}]})

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.reply({"choices": [{"message": {"content": "NOT FOUND"}, "finish_reason": "stop"}]})

    def reply(self, document: object) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *arguments: object) -> None:
        pass


class Meter:
    def __init__(self, checkouts: dict[str, Path], scratch: Path, options: argparse.Namespace):
        self.checkouts, self.scratch, self.options = checkouts, scratch, options

    def cost(self, version: str, *arguments: str) -> Cost:
        """`version` is "rg" or the name of a checkout."""
        command = ["rg", "-i", "-n"] if version == "rg" else [sys.executable, "-m", "grep_agent"]
        environment = os.environ | {"XDG_CACHE_HOME": f"{self.scratch}/cache/{version}"}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        started = time.perf_counter()
        with subprocess.Popen(
            [*command, *arguments],
            cwd=self.checkouts.get(version),
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process:
            assert process.stdout
            printed = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        assert printed and os.waitstatus_to_exitcode(status) in (0, 1), (version, arguments)
        cpu_s, wall_s = usage.ru_utime + usage.ru_stime, time.perf_counter() - started
        return Cost(cpu_s if self.options.cpu else wall_s, usage.ru_maxrss / 1000)

    def first_call(self, name: str, folder: Path) -> None:
        time.sleep(0.1)  # a file is not cached within the tick of its last change
        costs = [self.cost(each, "grep", RARE, "--texts", str(folder)) for each in self.checkouts]
        print_row(name, "first call", "", *(f"{s:.1f} s, {mb:.0f} MB" for s, mb in costs))

    def repeated(self, name: str, folder: Path, queries: dict[str, list[str]]) -> None:
        for query, arguments in queries.items():
            # ripgrep cannot rank, so the rare word is the yardstick for a question.
            lines = {"rg": [RARE if QUESTION in arguments else arguments[1], str(folder)]}
            lines |= {version: [*arguments, "--texts", str(folder)] for version in self.checkouts}
            rounds = [
                [self.cost(version, *line) for version, line in lines.items()]
                for _ in range(3 if QUESTION in arguments else 5)
            ]
            (rg_s, _), *costs = map(min, zip(*rounds, strict=True))
            cells = (f"{s:.2f} s, {s / rg_s:.1f} times" for s, _ in costs)
            print_row(name, query, f"{rg_s:.3f} s", *cells)


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def notes_of(novels: list[Path]) -> Iterator[str]:
    """Runs of whole paragraphs, without end, and without the marks that frame a Gutenberg book."""
    note = ""
    for novel in cycle(novels):
        for paragraph in decode(novel.read_bytes()).split("\n\n"):
            note += "" if "gutenberg" in paragraph.lower() else f"{paragraph}\n\n"
            if len(note) >= NOTE_CHARS:
                yield note
                note = ""


def measure(meter: Meter, novels: list[Path], url: str) -> None:
    queries = {
        "rare word": ["grep", RARE],
        "common word": ["grep", COMMON],
        "regular expression": ["grep", EXPRESSION],
        "ranked": ["grep", QUESTION, "--ranked"],
        "`ask`, less the model": ["ask", QUESTION, "--url", url],
    }
    (alone := meter.scratch / "alone").mkdir()
    (alone / "note.txt").write_text(f"The {RARE} turns.")
    meter.repeated("one line", alone, {"start-up": queries["rare word"]})
    for library in meter.options.only or ("notes", "copies", "large"):
        folder = meter.scratch / library
        folder.mkdir()
        if library == "notes":
            name = f"{meter.options.notes:,} notes"
            for number, note in enumerate(islice(notes_of(novels), meter.options.notes)):
                (folder / str(number // 200)).mkdir(exist_ok=True)
                (folder / f"{number // 200}/note-{number}.txt").write_text(note, "utf-8")
        elif library == "copies":
            name = f"{len(novels) * 10} novels"
            for copy in range(10):
                (folder / str(copy)).mkdir()
                for novel in novels:
                    shutil.copyfile(novel, folder / str(copy) / novel.name)
        else:
            name, notes = f"one text of {LARGE_BYTES // 10**6} MB", notes_of(novels)
            with (folder / "large.txt").open("wb") as large:
                while large.tell() < LARGE_BYTES:
                    large.write(next(notes).encode())
        meter.first_call(name, folder)
        if library != "large":
            skipped = () if library == "notes" else ("`ask`, less the model",)
            meter.repeated(name, folder, {q: queries[q] for q in queries if q not in skipped})
        shutil.rmtree(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novels", type=Path)
    parser.add_argument("--baseline", metavar="REVISION")
    parser.add_argument("--only", choices=["notes", "copies", "large"], action="append")
    parser.add_argument("--notes", type=int, default=20_000)
    parser.add_argument("--cpu", action="store_true", help="count CPU time, not the clock's")
    options = parser.parse_args()
    if not (novels := sorted(options.novels.glob("*.txt"))) or not shutil.which("rg"):
        parser.error("it takes a folder with .txt files in it, and ripgrep on the PATH")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Declining)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as scratch:
        checkouts = {"now": ROOT}
        if options.baseline:
            checkouts[options.baseline] = checked_out(options.baseline, scratch)
        meter = Meter(checkouts, Path(scratch), options)
        print_row("library", "call", "`rg -i -n`", *checkouts)
        print_row("---", "---", "--:", *["--:"] * len(checkouts))
        measure(meter, novels, f"http://127.0.0.1:{server.server_port}")


if __name__ == "__main__":
    main()
