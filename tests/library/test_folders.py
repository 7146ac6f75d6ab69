import time
from pathlib import Path

import pytest

from library import FolderError, LocationError, PatternError, Shelf, grep, list_works, read
from library.shelf import path_of

PRIVATE_KEY = (
    f"-----BEGIN RSA PRIVATE KEY-----\n{'MIIEowIBAAKCAQEA' * 4}\n-----END RSA PRIVATE KEY-----\n"
)


@pytest.fixture
def make(tmp_path):
    def write(*names, text="Some words."):
        for name in names:
            (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "in" / name).write_text(text)
        return tmp_path / "in"

    return write


def files(folder, **options):
    return [work.file for work in list_works(Shelf(folder, **options)).works]


def searched(folder, *works):
    return [hit.file for hit in grep(folder, "words", works=works).hits]


def test_with_several_places_a_file_starts_with_its_folder(make):
    top = make("hr/leave.md", "law/lease.md", "loose.txt")
    shelf = Shelf([top / "hr", top / "law", top / "loose.txt"])
    assert searched(shelf) == ["hr/leave.md", "law/lease.md", "loose.txt"]
    assert path_of(shelf, "law/lease.md") == top / "law/lease.md"
    assert searched(shelf, "law") == ["law/lease.md"]
    assert files(top / "hr/leave.md") == ["leave.md"]


def test_folders_of_one_name_are_told_apart_and_none_is_read_twice(make):
    top = make("a/docs/x.md", "b/docs/x.md")
    assert files([top / "a/docs", top / "b/docs"]) == ["a/docs/x.md", "b/docs/x.md"]
    assert files([top / "a/docs", top / "a", top / "a", top / "a/docs/x.md"]) == ["a/docs/x.md"]


def test_a_work_may_be_a_subfolder(make):
    top = make("handbook/README.md", "handbook/hr/leave.md", "old-handbook/x.md", "other.md")
    (top / "handbook/README.md").write_text("# Handbook\n\nSome words.")
    for name in ("handbook", "Handbook/", "./handbook", str(top / "handbook")):
        assert searched(top, name) == ["handbook/README.md", "handbook/hr/leave.md"]
    assert searched(top, "hr", "other") == ["handbook/hr/leave.md", "other.md"]


def test_an_ambiguous_name_lists_the_candidates(make):
    top = make("a/README.md", "b/README.md", "a/hr/x.md", "b/hr/y.md")
    with pytest.raises(LocationError, match=r"several works.*a/readme.*b/readme"):
        searched(top, "README.md")
    with pytest.raises(LocationError, match=r"several subfolders.*a/hr/, b/hr/"):
        searched(top, "hr")
    with pytest.raises(LocationError, match=r"several works.*a/readme.*a/hr/x"):
        read(top, "a", 1)


@pytest.mark.parametrize(
    ("globs", "expected"),
    [
        (["*.md"], "a.md old/c.md x/old/e.md"),
        (["!*.md"], "b.txt old/d.txt"),
        (["!old"], "a.md b.txt"),
        (["!/old/"], "a.md b.txt x/old/e.md"),
        (["old/**"], "old/c.md old/d.txt"),
        (["*.{md,txt}", "!**/old/**"], "a.md b.txt"),
        (["!*.md", "a.*"], "a.md"),
        (["*.MD"], ""),
    ],
)
def test_globs_work_as_in_ripgrep(make, globs, expected):
    top = make("a.md", "b.txt", "old/c.md", "old/d.txt", "x/old/e.md")
    assert files(top, globs=globs) == expected.split()


def test_an_empty_glob_is_refused(make):
    with pytest.raises(PatternError, match="glob"):
        files(make("a.md"), globs=["!"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_ignore_file_is_honoured_at_every_depth(make, encoding):
    top = make("a.md", "a.log", "keep.log", "drafts/b.md", "sub/c.md", "sub/d.md", "d.md")
    (top / ".ignore").write_text("*.log\r\n# note\r\n!keep.log\r\ndrafts/ \r\n", encoding)
    (top / "sub/.ignore").write_text("/d.md\n")
    assert files(top) == ["a.md", "d.md", "keep.log", "sub/c.md"]
    assert files(top, globs=["a.*"]) == ["a.log", "a.md"]


def test_an_ignore_file_speaks_of_its_own_folder_wherever_that_stands(make):
    top = make("a/old.md", "a/new.md", "a/deep/old.md", "a/tmp/x.md", "b/old.md")
    (top / "a/.ignore").write_text("old.md\ntmp/\n")
    assert files(top) == files([top / "a", top / "b"]) == ["a/new.md", "b/old.md"]


def test_dependencies_and_keys_are_left_out_and_listed_unless_asked_for(make):
    make("app/node_modules/x/README.md", "env3/pyvenv.cfg", "env3/lib/y.txt", "id_rsa", "tls.PEM")
    top = make("vendor/contract.md", "keynote.md", "monkey.txt")
    listing = list_works(top)
    assert [work.file for work in listing.works] == [
        "keynote.md",
        "monkey.txt",
        "vendor/contract.md",
    ]
    skipped = {each.file: each.reason for each in listing.skipped}
    assert list(skipped) == ["app/node_modules/", "env3/", "id_rsa", "tls.PEM"]
    assert all("--all-files" in reason for reason in skipped.values())
    assert len(files(top, all_files=True)) == 8
    with pytest.raises(LocationError, match="--all-files"):
        searched(top, "id_rsa")


def test_a_key_under_any_name_is_left_out_and_never_cached(make, tmp_path):
    make("manual.txt", text="A key starts with -----BEGIN RSA PRIVATE KEY----- and is secret.")
    top = make("deploy.txt", text=PRIVATE_KEY)
    time.sleep(0.06)
    for _ in range(2):
        assert files(top) == ["manual.txt"]
        assert grep(Shelf(top, all_files=True), "MIIEow").total == 1
    cached = b"".join(map(Path.read_bytes, (tmp_path / "cache/grep-agent/texts").iterdir()))
    assert b"is secret" in cached and b"MIIEow" not in cached


@pytest.mark.parametrize("path", ["~nobody-at-all/x", "x" * 5000])
def test_an_impossible_path_is_a_clear_error(path):
    with pytest.raises(FolderError, match=path[:12]):
        list_works(path)


@pytest.mark.parametrize("typed", ["$3,000", "C++", "401(k)", "+44 20", "a.b[1]", "why?"])
def test_what_was_typed_is_found(make, typed):
    make("other.txt", text="It costs 3,000 in C, a 44 or so.")
    top = make("it.txt", text=f"We wrote {typed} here.")
    for fixed in (False, True):
        assert [hit.file for hit in grep(top, typed, fixed=fixed).hits] == ["it.txt"]


def test_offsets_page_through_every_hit_once(make):
    top = make("a.txt", "b.txt", text="One word.\n\nTwo words.\n\nNothing.\n\nThree words.")
    for ranked in (False, True):
        pages = [grep(top, "word", limit=2, offset=n, ranked=ranked).hits for n in (0, 2, 4, 6)]
        assert sum(pages, ()) == grep(top, "word", ranked=ranked).hits


def test_context_stays_inside_the_chapter(texts):
    (hit,) = grep(texts, "reward", context=3).hits
    assert ([each.paragraph for each in hit.before], hit.after) == ([1], ())
