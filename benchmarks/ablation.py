"""What weighing, ranking and the pipeline each add, with a real model, in one report.

    python benchmarks/ablation.py runs/ablation --questions verne-held-out [other flags of bench]

Each variant replays those before it, so they meet the same replies to the same prompts, and
differ only by the technique. The same command resumes.
"""

import subprocess
import sys
from pathlib import Path

GREP_AGENT = [sys.executable, "-m", "grep_agent"]
VARIANTS = {
    "as-shipped": [],
    "without-weighing": ["--min-confidence", "0"],
    "in-one-prompt": ["--strategy", "oneshot"],
    "given-the-passage": ["--strategy", "gold"],
}


def main(folder: Path, flags: list[str]) -> int:
    done: list[str] = []
    for name, variant in VARIANTS.items():
        run, replays = str(folder / name), [f"--replay={earlier}" for earlier in done]
        command = [*GREP_AGENT, "bench", "--runs", "1", *flags, *variant, *replays, "--out", run]
        if status := subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
            return status
        done.append(run)
    return subprocess.run([*GREP_AGENT, "report", *done, "--out", str(folder)]).returncode


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
