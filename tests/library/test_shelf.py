import os
import time

import pytest

from library import (
    FolderError,
    LocationError,
    Position,
    Shelf,
    grep,
    list_chapters,
    list_works,
    read,
)


def settle():
    """A file is cached only once the clock has moved past its last change."""
    time.sleep(0.06)


def test_works_and_chapters_are_listed(texts):
    assert [(w.id, w.file, w.chapters) for w in list_works(texts).works] == [
        ("jardin", "jardin.txt", 2),
        ("voyage", "voyage.txt", 2),
    ]
    assert [(c.number, c.title, c.paragraphs) for c in list_chapters(texts, "voyage")] == [
        (1, "Chapter 1", 2),
        (2, "Chapter 2", 2),
    ]


def test_read_says_how_to_go_on(texts):
    assert read(texts, "voyage", 1, count=1).next == Position(1, 2)
    assert read(texts, "voyage", 1).next == Position(2, 1)
    assert read(texts, "voyage", 2).next is None


def test_read_gives_thirty_paragraphs_at_most(texts):
    (texts / "long.txt").write_text("A line.\n\n" * 50)
    assert len(read(texts, "long", 1, count=99).paragraphs) == 30


@pytest.mark.parametrize(
    ("location", "valid"),
    [
        (("voyge", 1, 1), "voyage .*jardin"),
        (("voyage", 3, 1), "1 to 2"),
        (("voyage", -1, 1), "1 to 2"),
        (("voyage", 1, 0), "1 to 2"),
        (("../texts/x", 1, 1), "voyage"),
    ],
)
def test_a_wrong_location_names_the_valid_ones(texts, location, valid):
    with pytest.raises(LocationError, match=valid):
        read(texts, *location)


@pytest.mark.parametrize("name", ["Мир.txt", "мир", "ete a l'ile", "ÉTÉ"])
def test_a_work_is_named_by_file_or_title_in_any_case(texts, name):
    (texts / "Мир.txt").write_text(
        "Title: L'Été à l'île\n\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n\nUn mot."
    )
    assert read(texts, name, 1).file == "Мир.txt"


def test_every_file_has_its_own_usable_id(tmp_path):
    names = [
        "a/notes.txt",
        "b/notes.txt",
        "b/notes.MD",
        "Война.txt",
        "Мир.txt",
        "西遊記.txt",
        "!.txt",
        "?.txt",
    ]
    for name in names:
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text("Some words.")
    works = list_works(tmp_path / "in").works
    assert sorted(read(tmp_path / "in", work.id, 1).file for work in works) == sorted(names)
    with pytest.raises(LocationError, match="several"):
        read(tmp_path / "in", "notes.txt", 1)


def test_a_missing_folder_says_what_to_do(tmp_path):
    with pytest.raises(FolderError, match="create it"):
        list_works(tmp_path / "nowhere")


def test_hidden_files_are_ignored_loops_end_and_the_unreadable_are_listed(texts):
    for name in (".secret.txt", "~$voyage.docx", "voyage.txt~", "#voyage.txt#"):
        (texts / name).write_text("Tapin")
    (texts / "loop").symlink_to(texts)
    (texts / "broken.txt").symlink_to(texts / "gone")
    (texts / "empty.txt").touch()
    os.mkfifo(texts / "pipe")
    found = grep(texts, "tapin")
    assert found.total == 1
    assert [each.file for each in found.skipped] == ["broken.txt", "empty.txt", "pipe"]
    with pytest.raises(LocationError, match="skipped"):
        read(texts, "empty.txt", 1)


@pytest.mark.parametrize("pause", [settle, lambda: None])
def test_a_change_shows_in_the_very_next_call(texts, pause):
    note = texts / "note.txt"
    for word in ("alpha", "gamma", "delta"):
        note.write_text(word)
        os.utime(note, (1e9, 1e9))
        pause()
        assert grep(texts, word).total == grep(Shelf(texts), word).total == 1
    note.unlink()
    assert grep(texts, "delta").total == 0
