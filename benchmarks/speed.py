"""Time grep beside ripgrep, on a folder of texts and on ten copies of it. Linux, with `rg`.

    python benchmarks/speed.py NOVELS

Run it on an idle machine. Each time is the best of seven, except the first call's.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import library

QUERIES = {
    "rare word": "maelstrom",
    "common word": "capitaine",
    "regular expression": r"\bcapitaine [a-z]+o\b",
    "ranked question": "Quel chimiste a inventé les capsules de verre que lancent les fusils ?",
}
COMMAND = str(Path(sys.executable).with_name("grep-agent"))


def run(*command: str) -> float:
    """The peak memory, in MB, of the largest process that the command starts."""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert process.stdout and process.stdout.read(), f"{command} printed nothing"
    return os.wait4(process.pid, 0)[2].ru_maxrss / 1000


def timed(action: Callable[[], object], repeats: int = 7) -> tuple[float, object]:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = action()
        times.append((time.perf_counter() - started) * 1000)
    return min(times), result


def measure_commands(folder: Path) -> dict[str, tuple[float, float, object]]:
    grep = partial(run, COMMAND, "grep", "--texts", str(folder))
    first_ms, first_mb = timed(partial(grep, QUERIES["rare word"]), repeats=1)
    size_mb = sum(path.stat().st_size for path in folder.rglob("*.txt")) / 1e6
    print(
        f"{folder.name} ({size_mb:.0f} MB), first call: {first_ms / 1000:.1f} s, {first_mb:.0f} MB"
    )
    results = {}
    for name, query in QUERIES.items():
        is_ranked = name.startswith("ranked")
        # ripgrep cannot rank, so the rare word is the yardstick there.
        yardstick = QUERIES["rare word"] if is_ranked else query
        ripgrep_ms, _ = timed(partial(run, "rg", "-i", "-n", yardstick, str(folder)))
        results[name] = ripgrep_ms, *timed(partial(grep, query, *["--ranked"] * is_ranked))
    return results


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        folders = {copies: Path(scratch, f"{copies} copies") for copies in (1, 10)}
        for copies, folder in folders.items():
            for copy in range(copies):
                (folder / str(copy)).mkdir(parents=True)
                for text in Path(sys.argv[1]).glob("*.txt"):
                    shutil.copyfile(text, folder / str(copy) / text.name)
        time.sleep(0.1)
        # Commands go first: a child's peak memory would include all that this process has loaded.
        commands = {copies: measure_commands(folder) for copies, folder in folders.items()}
        print("| copies | query | ripgrep, ms | command, ms | ratio | MB | function, ms | ratio |")
        print("|--:|---" + "|--:" * 6 + "|")
        for copies, folder in folders.items():
            for name, (ripgrep_ms, command_ms, peak_mb) in commands[copies].items():
                call = partial(
                    library.grep, folder, QUERIES[name], ranked=name.startswith("ranked")
                )
                call_ms, _ = timed(call)
                print(
                    f"| {copies} | {name} | {ripgrep_ms:.0f} | {command_ms:.0f} "
                    f"| {command_ms / ripgrep_ms:.1f} | {peak_mb:.0f} "
                    f"| {call_ms:.0f} | {call_ms / ripgrep_ms:.1f} |"
                )


if __name__ == "__main__":
    main()
