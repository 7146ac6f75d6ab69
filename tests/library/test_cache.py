import errno
import os
import time
from pathlib import Path

import pytest

from library import Shelf, cache, grep, list_works, read
from library.document import Block, Document, Section
from library.errors import StaleBookError, UnreadableFileError
from library.formats.unread import WAITING
from library.shelf import check_unchanged, pinned
from library.stamp import Stamp


def settle():
    """A file is cached only once the clock has moved past its last change."""
    time.sleep(0.06)


def entries(tmp_path):
    return list((tmp_path / "cache/grep-agent/texts").iterdir())


@pytest.fixture
def extracted(monkeypatch):
    """The names of the files that are really read."""
    names, extract = [], cache.extract

    def counting(path, *rest):
        names.append(Path(path).name)
        return extract(path, *rest)

    monkeypatch.setattr(cache, "extract", counting)
    return names


@pytest.fixture
def notes(tmp_path):
    """Enough small files to share one entry, which is written here."""
    folder = tmp_path / "notes"
    folder.mkdir()
    for number in range(150):
        (folder / f"{number:03}.txt").write_text(f"Tapin wrote note n{number}x.")
    (folder / "empty.txt").touch()
    settle()
    assert len(list_works(Shelf(folder)).works) == 150
    return folder


def test_a_second_shelf_reads_no_file_again_until_the_code_changes(texts, extracted, monkeypatch):
    settle()
    expected = grep(Shelf(texts), "tapin")
    extracted.clear()
    assert (grep(Shelf(texts), "tapin"), extracted) == (expected, [])
    monkeypatch.setattr(cache, "_code_version", lambda: 0)
    assert (grep(Shelf(texts), "tapin"), len(extracted)) == (expected, 2)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-40],
        lambda data: data.replace(b"apin", b"opin"),
        lambda data: data[::-1],
    ],
)
@pytest.mark.parametrize("folder", ["texts", "notes"])
def test_a_damaged_cache_changes_no_result(tmp_path, damage, folder, request):
    texts = request.getfixturevalue(folder)
    settle()
    expected = grep(Shelf(texts), "tapin")
    already_open = Shelf(texts)
    list_works(already_open)
    for shelf in (already_open, Shelf(texts)):
        for entry in entries(tmp_path):
            entry.write_bytes(damage(entry.read_bytes()))
        assert grep(shelf, "tapin") == expected


def test_a_file_and_its_entry_may_both_change_under_a_call(texts, tmp_path, monkeypatch):
    settle()
    list_works(Shelf(texts))
    shelf = Shelf(texts)
    walk = shelf._walk
    list_works(shelf)

    def walk_then_change():
        files = walk()
        if (texts / "voyage.txt").exists():
            (texts / "voyage.txt").unlink()
            for entry in entries(tmp_path):
                entry.unlink()
        return files

    monkeypatch.setattr(shelf, "_walk", walk_then_change)
    assert [count.work for count in grep(shelf, "la").counts] == ["jardin"]


def test_the_cache_is_private_bounded_and_optional(texts, tmp_path, monkeypatch):
    settle()
    list_works(Shelf(texts))
    monkeypatch.setattr(cache, "MAX_BYTES", max(each.stat().st_size for each in entries(tmp_path)))
    cache.TextCache().prune()
    (entry,) = entries(tmp_path)
    assert entry.stat().st_mode & 0o077 == entry.parent.stat().st_mode & 0o077 == 0
    monkeypatch.setenv("XDG_CACHE_HOME", str(texts / "voyage.txt" / "impossible"))
    assert grep(Shelf(texts), "tapin").total == 1


def test_a_large_folder_is_read_by_workers_with_progress(texts, monkeypatch):
    settle()
    monkeypatch.setattr("library.intake._PARALLEL_FROM_BYTES", 0)
    monkeypatch.setattr(cache, "extract", lambda *_: pytest.fail("read in the parent"))
    reports = []
    assert grep(Shelf(texts, progress=lambda *report: reports.append(report)), "tapin").total == 1
    assert reports == [(1, 2), (2, 2)]


def test_small_files_share_one_entry_and_are_not_read_again(notes, tmp_path, extracted):
    found = grep(Shelf(notes), "tapin", offset=140)
    assert [hit.snippet for hit in found.hits] == [
        f"Tapin wrote note n{n}x." for n in range(140, 150)
    ]
    assert [each.file for each in found.skipped] == ["empty.txt"]
    assert (len(entries(tmp_path)), extracted) == (1, [])


def test_a_change_among_many_notes_shows_at_once_and_costs_one_reading(notes, extracted):
    (notes / "007.txt").write_text("Tapin wrote note n7y.")
    (notes / "008.txt").unlink()
    settle()
    for _ in range(2):
        assert [hit.file for hit in grep(Shelf(notes), "n[78][xy]").hits] == ["007.txt"]
    assert grep(Shelf(notes), "n7x").total == 0
    assert extracted == ["007.txt"]


def test_the_shared_entry_serves_globs_and_several_folders(notes, texts, extracted):
    for number in range(70):
        (notes / f"new-{number}.txt").write_text("Fresh.")
    settle()
    assert grep(Shelf(notes, globs="new-*"), "fresh").total == 70
    extracted.clear()
    found = grep(Shelf([notes, texts]), "n149x")
    assert [hit.file for hit in found.hits] == ["notes/149.txt"]
    assert sorted(extracted) == ["jardin.txt", "voyage.txt"]


def test_an_open_shelf_follows_the_shared_entry_when_another_rewrites_it(notes, extracted):
    before = pinned(Shelf(notes))
    for number in range(70):
        (notes / f"0-{number}.txt").write_text("Tapin again.")
    settle()
    assert grep(Shelf(notes), "tapin").total == 220
    extracted.clear()
    assert (grep(before, "tapin").total, extracted) == (150, [])


def test_the_text_of_a_deleted_note_leaves_the_shared_entry_in_time(notes, tmp_path):
    (entry,) = entries(tmp_path)
    assert b"n99x" in entry.read_bytes()
    (notes / "099.txt").unlink()
    os.utime(entry, (time.time(), time.time() - 8 * 24 * 3600))
    assert grep(Shelf(notes), "tapin").total == 149
    assert b"n99x" not in entry.read_bytes()


def test_a_pinned_shelf_gives_the_old_text_or_says_that_it_is_gone(texts):
    settle()
    shelf = Shelf(texts)
    early, late = pinned(shelf), pinned(Shelf(texts))
    check_unchanged(early, ["voyage.txt"])
    (texts / "voyage.txt").write_text("Chapter 1\n\nAnother text altogether.")
    settle()
    assert "Brest" in read(early, "voyage", 1).paragraphs[0].text
    check_unchanged(early, ["jardin.txt"])
    with pytest.raises(StaleBookError):
        check_unchanged(early, ["voyage.txt"])
    assert grep(shelf, "altogether").total == 1  # which replaces the entry
    assert "Brest" in read(early, "voyage", 1).paragraphs[0].text
    with pytest.raises(StaleBookError):
        read(late, "voyage", 1)


def test_a_pinned_shelf_keeps_its_ids_when_a_namesake_appears(texts):
    settle()
    shelf = Shelf(texts)
    early = pinned(shelf)
    (texts / "voyage.md").write_text("A namesake.")
    assert grep(shelf, "tapin").hits[0].work == "voyage-txt"
    assert grep(early, "tapin").hits[0].work == "voyage"


@pytest.mark.parametrize("step", ["library.formats.loading.read_file", "library.book.Book.pack"])
def test_a_file_that_failed_for_lack_of_memory_is_tried_again(texts, monkeypatch, step):
    def starve(*arguments):
        raise MemoryError

    settle()
    shelf = Shelf(texts)
    with monkeypatch.context() as short_of_memory:
        short_of_memory.setattr(step, starve)
        assert ["memory" in each.reason for each in list_works(shelf).skipped] == [True, True]
    assert grep(Shelf(texts), "tapin").total == grep(shelf, "tapin").total == 1


def test_a_full_cache_is_explained_once_and_left_clean(texts, tmp_path, monkeypatch, caplog):
    def fill_up(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    settle()
    monkeypatch.setattr(cache, "write_bundle", fill_up)
    assert grep(Shelf(texts), "tapin").total == 1
    (message,) = caplog.messages
    assert "No space left" in message and "XDG_CACHE_HOME" in message
    assert entries(tmp_path) == []


def test_texts_are_cached_where_a_listing_gives_no_inode(texts, extracted, monkeypatch):
    class Listed(Stamp):
        @classmethod
        def of(cls, status):
            return Stamp(status.st_size, status.st_mtime_ns, 12345, 0)

    settle()
    monkeypatch.setattr("library.walk.Stamp", Listed)
    for _ in range(2):
        assert grep(Shelf(texts), "tapin").total == 1
    assert len(extracted) == 2


def test_the_cache_goes_where_it_is_told_then_where_it_was_then_where_is_usual(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name, **_: Path("/usual", name))
    with monkeypatch.context() as unset:
        unset.delenv("XDG_CACHE_HOME")
        assert cache.cache_folder("models") == Path("/usual/grep-agent/models")
        (tmp_path / ".cache/grep-agent").mkdir(parents=True)
        assert cache.cache_folder("models") == tmp_path / ".cache/grep-agent/models"
    assert cache.cache_folder("models") == tmp_path / "cache/grep-agent/models"


@pytest.fixture
def scans(tmp_path, monkeypatch):
    """Five pictures and a PDF, each of which takes a pretended OCR 20 seconds."""
    folder, clock = tmp_path / "scans", [0.0]
    folder.mkdir()
    for name in ("a.png", "b.png", "c.png", "d.png", "e.png", "z.pdf"):
        (folder / name).write_text(name)

    def load_document(path, may_ocr):
        if may_ocr():
            clock[0] += 20
            return Document(path.stem, (), (Section("", (Block("Scanned words."),)),))
        if path.suffix == ".png":
            raise UnreadableFileError(WAITING)
        typed = (Section("", (Block("Typed words."),)),)
        return Document(path.stem, (), typed, (f"Page 2 is a scan. {WAITING}",))

    monkeypatch.setattr("library.formats.load_document", load_document)
    monkeypatch.setattr("library.backlog.monotonic", lambda: clock[0])
    settle()
    return folder


def test_ocr_gets_a_share_of_each_command_and_documents_go_first(scans):
    def scanned(shelf):
        return [hit.file for hit in grep(shelf, "scanned").hits]

    shelf = Shelf(scans)
    assert scanned(shelf) == scanned(shelf) == ["a.png", "z.pdf"]
    assert scanned(Shelf(scans)) == ["a.png", "b.png", "z.pdf"]
    assert len(scanned(pinned(Shelf(scans), with_all_ocr=True))) == 6


def test_a_work_that_is_read_in_part_is_searched_and_reported(scans, monkeypatch):
    monkeypatch.setattr("library.backlog.NEW_FILES_S", 0)
    found = grep(Shelf([scans, scans.parent / "scans" / "a.png"]), "typed", works="z.pdf")
    assert found.total == 1
    assert found.skipped[-1].reason.startswith("Page 2")
