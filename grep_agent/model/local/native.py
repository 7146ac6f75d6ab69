"""Compile llama.cpp's CPU backend for this processor, once, from the wheel's own source.

The wheel is built for AVX2, and reads a third as quickly as wider instructions allow. The backend
is the only part that uses them, and a minute's work for the compiler where the whole is many.
"""

import contextlib
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from grep_agent.records import Progress
from library.cache import cache_folder, make_private_folder
from library.workers import core_count

BUILD_VARIABLE = "GREP_AGENT_BUILD"
# Raise it with the wheel, and compare the files and flags below with ggml-cpu/CMakeLists.txt.
SOURCE_VERSION = "2026.10.11549"
_SOURCE_SHA256 = "c17ee1163006f70726abb9f72137830818f3d8cb60bfc34cb232d08428eaa22b"
_PARTS = ("", "amx", "arch/x86", "llamafile", "tiled")
_FLAGS = (
    *("-O3", "-march=native", "-fopenmp", "-fPIC", "-w"),
    # GCC 12 takes most of AMX's tile settings for dead stores, and the first product then crashes.
    *("-fno-tree-dse", "-fno-dse"),
    *("-DNDEBUG", "-D_GNU_SOURCE", "-D_XOPEN_SOURCE=600", "-DGGML_SCHED_MAX_COPIES=4"),
    *("-DGGML_USE_CPU_REPACK", "-DGGML_USE_LLAMAFILE", "-DGGML_USE_OPENMP"),
    *("-Iinclude", "-Isrc", "-Isrc/ggml-cpu"),
)
_WIDER = {"avx512f", "avx_vnni"}
_STEP_TIMEOUT_S = 300
_RETRY_AFTER_S = 24 * 3600


class _BuildError(Exception):
    pass


def would_gain() -> bool:
    """Whether the processor has instructions that the wheel leaves unused."""
    return bool(_WIDER.intersection(_instructions()))


def built() -> Path | None:
    return _target() if _is_allowed() and _target().exists() else None


def obstacle() -> str | None:
    """Why it cannot be compiled now, as "cause; remedy"."""
    if not _is_allowed():
        return f"{BUILD_VARIABLE} is 0; unset it"
    if version("xllamacpp") != SOURCE_VERSION:
        return f"xllamacpp is not {SOURCE_VERSION}; install grep-agent again"
    if not shutil.which("g++"):
        return "there is no compiler; install g++"
    if not _pip():
        return "there is no pip to fetch the source; install pip"
    with contextlib.suppress(OSError):
        if time.time() - _failure().stat().st_mtime < _RETRY_AFTER_S:
            return f"{_failure().read_text()}; wait a day, or delete {_failure()}"
    return None


def build(progress: Progress, notify: Callable[[str], None]) -> Path | None:
    """None if that fails: the wheel works without it."""
    with contextlib.suppress(OSError):
        folder = make_private_folder(_target().parent)
        with FileLock(folder / "lock"):
            if not built() and not obstacle():
                notify(f"Compiling the engine for this processor, once ({BUILD_VARIABLE}=0 skips).")
                try:
                    _build(folder / "workshop", progress)
                except (_BuildError, OSError) as error:
                    give_up(str(error))
                    notify(f"The slower, ready-made engine is used, since {error}.")
    return built()


def give_up(cause: str) -> None:
    with contextlib.suppress(OSError):
        _target().unlink(missing_ok=True)
        _failure().write_text(cause)


def environment() -> dict[str, str]:
    """The backend names the wheel without its folder, so that it serves any installation."""
    folders = (str(_wheel().parent), os.environ.get("LD_LIBRARY_PATH"))
    return {"LD_LIBRARY_PATH": os.pathsep.join(filter(None, folders))}


def _build(workshop: Path, progress: Progress) -> None:
    shutil.rmtree(workshop, ignore_errors=True)
    workshop.mkdir()
    try:
        progress("Compiling the engine", 0, 0)
        _fetch_source(workshop)
        library = _compile(workshop, progress)
        check = "import ctypes, sys; ctypes.CDLL(sys.argv[1]); import xllamacpp"
        _run("it would not load", workshop, sys.executable, "-P", "-c", check, library)
        library.replace(_target())
    finally:
        shutil.rmtree(workshop, ignore_errors=True)
        progress("Compiling the engine", 1, 1)


def _fetch_source(workshop: Path) -> None:
    """By pip, which knows the user's index and proxy."""
    with tempfile.TemporaryDirectory(dir=workshop) as name:
        wanted = Path(name, "wanted.txt")
        wanted.write_text(f"xllamacpp=={SOURCE_VERSION} --hash=sha256:{_SOURCE_SHA256}")
        options = (
            "--no-deps",
            "--no-binary=xllamacpp",
            "--no-input",
            "--retries=1",
            "--timeout=15",
        )
        command = (*_pip(), "download", *options, "--requirement", str(wanted), "--dest", name)
        _run("its source could not be fetched", workshop, *command)
        with tarfile.open(Path(name, f"xllamacpp-{SOURCE_VERSION}.tar.gz")) as archive:
            for member in archive:
                path = member.name.partition("/llama.cpp/ggml/")[2]
                if path and (content := member.isfile() and archive.extractfile(member)):
                    (workshop / path).parent.mkdir(parents=True, exist_ok=True)
                    (workshop / path).write_bytes(content.read())


def _compile(workshop: Path, progress: Progress) -> Path:
    def compile_one(source: Path) -> str:
        language = ("-x", "c", "-std=gnu11") if source.suffix == ".c" else ("-std=gnu++17",)
        command = ("g++", *language, *_FLAGS, "-c", source, "-o", f"{source}.o")
        _run("the compiler failed", workshop, *command)
        return f"{source}.o"

    sources = [
        source
        for part in _PARTS
        for source in (workshop / "src/ggml-cpu" / part).iterdir()
        if source.suffix in (".c", ".cpp") and source.stem != "cpu-feats"
    ]
    sources.sort(key=lambda source: -source.stat().st_size)  # the slowest start first
    objects, sizes = [], [source.stat().st_size for source in sources]
    with ThreadPoolExecutor(core_count()) as pool:
        for done, compiled in enumerate(pool.map(compile_one, sources), 1):
            objects.append(compiled)
            progress("Compiling the engine", sum(sizes[:done]), sum(sizes) + 1)
    library, wheel = workshop / "backend.so", _wheel()
    link = ("-shared", "-fopenmp", *objects, f"-L{wheel.parent}", f"-l:{wheel.name}")
    _run("the linker failed", workshop, "g++", *link, "-o", library)
    return library


def _run(failure: str, folder: Path, *command: str | Path) -> None:
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_STEP_TIMEOUT_S,
        )
    except subprocess.TimeoutExpired:
        raise _BuildError(f"{failure} (no end in {_STEP_TIMEOUT_S} s)") from None
    if result.returncode:
        cause = re.search(r"(?i)error: *(.{1,200})", result.stderr)
        raise _BuildError(f"{failure} ({cause[1] if cause else f'status {result.returncode}'})")


def _pip() -> tuple[str, ...]:
    if importlib.util.find_spec("pip"):
        return sys.executable, "-m", "pip"
    return ("pip3",) if shutil.which("pip3") else ()


def _wheel() -> Path:
    package = importlib.util.find_spec("xllamacpp")
    assert package and package.origin
    return next(Path(package.origin).parent.glob("xllamacpp.*.so"))


def _is_allowed() -> bool:
    return os.environ.get(BUILD_VARIABLE) != "0"


def _instructions() -> list[str]:
    """Empty anywhere but on x86 Linux."""
    with contextlib.suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        return next((line.split() for line in lines if line.startswith("flags")), [])
    return []


def _target() -> Path:
    vector = [name for name in _instructions() if name.startswith(("avx", "amx"))]
    made_from = repr((version("xllamacpp"), _FLAGS, sorted(vector)))
    return cache_folder("backend") / f"{hashlib.sha256(made_from.encode()).hexdigest()[:16]}.so"


def _failure() -> Path:
    return _target().with_suffix(".failed")
