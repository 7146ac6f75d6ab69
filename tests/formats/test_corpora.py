"""Real books, where a copy of the reference corpora lies beside the repository."""

import csv
from pathlib import Path

import pytest

from library.formats import load_document
from tests.formats.samples import texts

CORPORA = Path(__file__).parents[3] / "shared" / "corpus"
EXTRA_CHAPTERS = {"verne": 0, "formats": 1}  # a prologue, an epilogue or a title page


def books() -> list[object]:
    return [
        pytest.param(manifest.with_name(row["file"]), int(row["chapters"]), extra, id=row["file"])
        for corpus, extra in EXTRA_CHAPTERS.items()
        for manifest in CORPORA.glob(f"{corpus}/MANIFEST.tsv")
        for row in csv.DictReader(manifest.read_text("utf-8").splitlines(), delimiter="\t")
    ]


@pytest.mark.parametrize(("path", "count", "extra"), books())
def test_a_book_has_the_chapters_in_its_manifest_and_no_licence(path, count, extra):
    document = load_document(path)
    assert count <= len(document.chapters) <= count + extra
    assert not any("Literary Archive Foundation" in text for text in texts(document))
