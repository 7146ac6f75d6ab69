import gzip
import os
import random
import subprocess
import sys
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from library.errors import UnreadableFileError
from library.formats import limits, load_document
from tests.formats.samples import docx, epub, pdf, printed, zipped

REPOSITORY = Path(__file__).parents[2]
REFUSED = {
    "empty.txt": (b"", "empty"),
    "blank.txt": (b" \n\n", "no text"),
    "noise.txt": (random.Random(1).randbytes(4000), "binary"),
    "zeros.txt": (bytes(4000), "binary"),
    "photo.heic": (b"\0\0\0\x18ftypheic", "HEIC"),
    "log.gz": (gzip.compress(b"Fog."), "archive"),
    "letter.doc": (b"\xd0\xcf\x11\xe0", "damaged"),
    "letter.msg": (b"\xd0\xcf\x11\xe0", "Outlook"),
    "locked.docx": (b"\xd0\xcf\x11\xe0", "password"),
    "photos.zip": (zipped({"a.txt": ""}), "ZIP archive"),
    "cut.epub": (epub({"a": "<p>Fog.</p>"})[:200], "damaged"),
    "cut.pdf": (pdf(printed("Fog."))[:60], "damaged"),
    "error-page.pdf": (b"<html>Not found</html>", "not really PDF"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_gives_the_cause_and_a_remedy_but_no_name(load, name):
    content, cause = REFUSED[name]
    with pytest.raises(UnreadableFileError, match=rf"{cause}.*; .+\.$") as refusal:
        load(content, name)
    assert name not in str(refusal.value)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(UnreadableFileError, match="gone"):
        load_document(tmp_path / "a.txt")


@pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes")
def test_a_named_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "a.txt")
    with pytest.raises(UnreadableFileError, match="not a regular file"):
        load_document(tmp_path / "a.txt")


def run_python(code: str, path: Path) -> str:
    command = [sys.executable, "-c", code, str(path)]
    return subprocess.run(
        command, cwd=REPOSITORY, capture_output=True, text=True, check=True
    ).stdout


def test_plain_text_imports_no_heavy_library(tmp_path):
    (tmp_path / "a.txt").write_text("Fog.")
    code = (
        "import pathlib, sys; from library.formats import load_document;"
        "load_document(pathlib.Path(sys.argv[1]));"
        "print({'lxml', 'pypdfium2', 'markdown_it'} & set(sys.modules))"
    )
    assert run_python(code, tmp_path / "a.txt") == "set()\n"


def sparse(path: Path, size: int) -> None:
    with path.open("wb") as file:
        file.truncate(size)


def bomb(path: Path) -> None:
    with (
        ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as member,
    ):
        for _ in range(limits.MAX_UNPACKED_BYTES // limits.MB + 1):
            member.write(bytes(limits.MB))


def deflated_twice(path):
    packer = zlib.compressobj(1)
    once = b"".join(packer.compress(bytes(limits.MB)) for _ in range(201)) + packer.flush()
    header = b"%PDF-1.4\n1 0 obj\n<</Filter[/FlateDecode/FlateDecode]>>\nstream\n"
    path.write_bytes(header + zlib.compress(once))


OVER_A_LIMIT = {
    "huge.pdf": (lambda p: sparse(p, limits.MAX_FILE_BYTES + 1), "500 MB for a file"),
    "huge.txt": (lambda p: sparse(p, limits.MAX_TEXT_BYTES + 1), "100 MB for a text file"),
    "bomb.docx": (bomb, "200 MB of unpacked text"),
    "bomb.pdf": (deflated_twice, "200 MB in one unpacked stream"),
    "lines.txt": (lambda p: p.write_text("a\n" * 2_000_001), "2,000,000 lines"),
    "tags.docx": (lambda p: p.write_bytes(docx("<a/>" * 5_000_000)), "5,000,000 tags"),
    "pages.pdf": (lambda p: p.write_bytes(pdf(*[""] * 20_001)), "20,000 pages"),
    "deep.html": (lambda p: p.write_text("<div>" * 1_000_000), "2,000 levels"),
    "deep.docx": (lambda p: p.write_bytes(docx("<a>" * 9999 + "</a>" * 9999)), "256 levels"),
    "deep.md": (lambda p: p.write_text(">" * 100_000 + " Fog."), "50 levels"),
}
LOAD_IN_LITTLE_MEMORY = """
import pathlib, resource, sys
from library.errors import UnreadableFileError
from library.formats import load_document
resource.setrlimit(resource.RLIMIT_AS, (300_000_000, 300_000_000))
try:
    load_document(pathlib.Path(sys.argv[1]))
except UnreadableFileError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize("name", OVER_A_LIMIT)
def test_a_file_over_a_limit_is_refused_in_little_memory(tmp_path, name):
    write, limit = OVER_A_LIMIT[name]
    write(tmp_path / name)
    assert f"limit of {limit}" in run_python(LOAD_IN_LITTLE_MEMORY, tmp_path / name)
