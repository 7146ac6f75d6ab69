import subprocess

import pytest
import xlsxwriter


@pytest.fixture(autouse=True)
def _handbook(texts):
    (texts / "hr").mkdir()
    (texts / "hr/handbook.md").write_text(
        "# Handbook\n\n## Leave\n\n### Parents\n\nBefore.\n\nTapin gets $3,000.\n\nAfter.\n"
    )
    with xlsxwriter.Workbook(texts / "hr/staff.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([("Name", "Desk"), ("Tapin", 12), ("Firmin", 14)]):
            sheet.write_row(number, 0, row)


def test_files_and_counts_print_as_grep_does(cli):
    assert cli("grep", "-l", "-i", "tapin").stdout == "hr/handbook.md\nhr/staff.xlsx\nvoyage.txt\n"
    assert cli("grep", "-inc", "-g", "*.txt", "frigate|tapin").stdout == "voyage.txt:2\n"
    missing = cli("grep", "-lF", "t.pin")
    assert (missing.returncode, missing.stdout) == (1, "")


def test_a_hit_shows_its_section_place_and_context(cli):
    shown = cli("grep", "-C", "1", "--work", "hr", "tapin").stdout
    assert "Leave › Parents" in shown and "row 2" in shown
    assert "- Before.\n  Tapin gets $3,000.\n- After.\n" in shown
    first, second = cli("grep", "--work", "hr", "tapin", "--json").json["hits"]
    assert (first["section"][-2:], first["place"]) == (["Leave", "Parents"], None)
    assert "row 2" in second["place"]


def test_a_second_texts_adds_to_the_first(cli):
    found = cli("grep", "tapin", "--texts", "texts/hr", "--texts", "texts/voyage.txt", "--json")
    files = [hit["file"] for hit in found.json["hits"]]
    assert files == ["hr/handbook.md", "hr/staff.xlsx", "voyage.txt"]


def test_files_that_are_left_out_are_listed_in_brief(cli, texts):
    for number in range(9):
        (texts / f"host{number}.pem").write_text("secret")
    (line,) = (line for line in cli("works").stdout.splitlines() if "skipped" in line)
    assert "host4.pem and 4 more" in line and "--all-files" in line
    assert cli("grep", "-l", "secret", "--all-files").stdout.count("\n") == 9


def test_an_unknown_home_is_a_clear_error(cli):
    result = cli("works", "--texts", "~nobody-at-all/x")
    assert result.returncode == 2 and "There is no folder" in result.stderr


def test_a_cache_that_cannot_be_written_is_explained(cli, texts, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(texts / "voyage.txt"))
    result = cli("grep", "tapin", "--json")
    assert result.json["total"] == 3
    assert result.stderr.count("cannot be written") == 1


@pytest.mark.parametrize(
    "arguments", [["grep", "a"], ["grep", "a", "-C", "1"], ["works", "--json"]]
)
def test_a_reader_that_stops_early_is_no_error(command, tmp_path, arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, *arguments], cwd=tmp_path, **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
