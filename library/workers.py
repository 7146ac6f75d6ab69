"""Fill the cache on every core.

The workers are plain child processes, because multiprocessing either forks a threaded program
or runs the caller's main script a second time.
"""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue

from library.cache import TextCache
from library.stamp import Stamp

Job = list[tuple[str, Stamp]]
_JOB_BYTES = 30_000  # handing over a short note takes as long as reading it


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def fill_cache(files: dict[str, Stamp], advance: Callable[[], None]) -> None:
    """Extract `files` in parallel. What a worker fails to do is simply left uncached."""
    package_root = str(Path(__file__).parent.parent)
    start = f"import sys; sys.path.append({package_root!r}); import {__name__} as w; w.serve()"
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()

    def extract(job: Job) -> int:
        worker = idle.get()
        assert worker.stdin and worker.stdout
        with contextlib.suppress(OSError):
            worker.stdin.write(json.dumps(job).encode() + b"\n")
            worker.stdout.readline()
        idle.put(worker)
        return len(job)

    count = min(core_count(), len(files))
    with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
        threads = ThreadPoolExecutor(count)
        stack.callback(threads.shutdown, cancel_futures=True)
        for _ in range(count):
            worker = subprocess.Popen(
                [sys.executable, "-P", "-c", start],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            idle.put(stack.enter_context(worker))
            stack.callback(worker.kill)
        for done in threads.map(extract, _jobs(files)):
            for _ in range(done):
                advance()


def _jobs(files: dict[str, Stamp]) -> Iterator[Job]:
    """The largest files first, so that the workers finish together."""
    job: Job = []
    for path, stamp in sorted(files.items(), key=lambda pair: -pair[1].size):
        job.append((path, stamp))
        if len(job) * max(stamp.size, 1000) >= _JOB_BYTES:
            yield job
            job = []
    yield job


def serve() -> None:
    """A worker's whole life: one line in for each job, one line out when it is done."""
    cache = TextCache()
    for line in sys.stdin:
        for path, stamp in json.loads(line):
            cache.refresh(path, Stamp(*stamp))
        print(flush=True)
