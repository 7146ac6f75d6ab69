import json
import shutil
from pathlib import Path

import pytest

from grep_agent.bench.fit import fit_runs
from grep_agent.bench.log import read_run
from grep_agent.bench.report import build_report, write_report
from grep_agent.errors import BenchError
from grep_agent.records import Claim, Step


@pytest.fixture
def released(tmp_path):
    """Written by version 0.1.0, from the questions and texts of the `bench` fixture."""
    return shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old")


def test_a_released_run_opens_whole_and_is_left_as_it_was(cli, released):
    stored = {path: path.read_bytes() for path in released.iterdir()}
    run = read_run(released)
    assert list(run.rows.values()) == list(
        map(json.loads, stored[released / "answers.jsonl"].splitlines())
    )
    assert run.questions["captain"].edits == (("Whitlock", "Oakes"),)
    (row,) = cli("report", released, "--each", "--json").json["results"]
    assert (row["answers"], row["correct"], row["seen"], row["replayed"]) == (2, 2, 1, 0)
    assert "Captain Oakes commanded" in (released / "report.html").read_text()
    assert stored == {path: path.read_bytes() for path in stored}


def test_the_command_of_a_released_run_reports_it_but_adds_no_new_kind_of_answer(
    cli, server, texts, released, tmp_path
):
    (texts / "jardin.txt").unlink()
    questions = json.loads((released / "run.json").read_text())["questions"]
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, questions)))
    command = ["bench", "--questions", "q.jsonl", "--runs", "1", "--url", server.url]
    command += ["--out", released, "--json"]
    assert cli(*command).json["results"][0]["correct"] == 2
    answers = released / "answers.jsonl"
    answers.write_text(answers.read_text().splitlines()[0])
    assert "earlier grep-agent" in cli(*command).json["error"]
    assert server.requests == []


@pytest.mark.parametrize(
    ("content", "remedy"),
    [(b'{"format": 99}', "upgrade"), (b"", "restore"), (b"[]", "restore"), (b"\xff", "restore")],
)
def test_a_header_that_cannot_be_used_names_its_remedy(cli, released, content, remedy):
    (released / "run.json").write_bytes(content)
    result = cli("report", released)
    assert result.returncode == 2
    assert remedy in result.stderr


def test_a_damaged_answer_is_counted_and_asked_again(bench, cli, server, tmp_path):
    bench("--out", "a")
    answers = tmp_path / "a/answers.jsonl"
    answers.write_text(answers.read_text().replace('"usage"', '"lost"', 1))
    assert "1 damaged" in cli("report", "a").stderr
    assert bench("--out", "a").json["results"][0]["correct"] == 2
    assert len(server.requests) == 1


def spoilt(value):
    """Every way to drop one field of a JSON value, or put something else in one place."""
    yield from (None, "x", -1, float("nan"), [[]], {})
    if isinstance(value, dict):
        for name, part in value.items():
            yield {key: each for key, each in value.items() if key != name}
            yield from (value | {name: other} for other in spoilt(part))
    elif isinstance(value, list) and value:
        yield []
        yield from ([*value[:-1], other] for other in spoilt(value[-1]))


@pytest.mark.parametrize("name", ["run.json", "answers.jsonl"])
def test_no_damage_gives_anything_but_a_report_or_a_clear_error(make_run, tmp_path, name):
    note = {"answer": "Oakes", "signals": {"rank": 1}, "confidence": 0.2}
    result = {"guess": Claim("Oakes", ()), "confidence": 0.2}
    result["steps"] = (Step("check", "weigh", "", note),)
    folder = make_run("a", ({"answers": ("Oakes",)}, result))
    outcomes = set()
    for content in spoilt(json.loads((folder / name).read_text())):
        (folder / name).write_text(json.dumps(content))
        try:
            report = build_report([read_run(folder)] * 2)
            json.dumps(report.as_json(with_each=True), allow_nan=False)
            write_report(report, tmp_path / "out", with_traces=True)
            outcomes.add(type(fit_runs([read_run(folder)], 1)))
        except BenchError as error:
            outcomes.add(type(error))
    assert outcomes == {list, BenchError}


def test_questions_and_runs_among_the_texts_are_not_read(bench, cli, server, texts, tmp_path):
    (texts / "report.md").write_text("A report of my own.")
    shutil.move(tmp_path / "q.jsonl", texts / "q.txt")
    inside = ["--questions", texts / "q.txt", "--out"]
    bench(*inside, texts / "first")
    cli("report", texts / "first", "--out", texts / "published")
    assert "0 of 2 answers to go" in bench(*inside, texts / "first").stderr
    bench(*inside, texts / "second")
    read = set(read_run(texts / "second").settings["texts"])
    assert read == {"voyage.txt", "jardin.txt", "report.md"}
    assert "answers" not in json.dumps([each["messages"][-1] for each in server.requests])
