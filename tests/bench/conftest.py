import json
import signal
import sys
from dataclasses import asdict
from types import SimpleNamespace

import pytest

from grep_agent.bench import log
from grep_agent.bench.questions import Question
from grep_agent.cli import main
from grep_agent.records import Answer

EDITED = {
    "id": "captain",
    "kind": "lookup",
    "file": "voyage.txt",
    "edits": [["Whitlock", "Oakes"]],
    "question": "Who commanded the frigate?",
    "answers": ["Oakes"],
    "original": ["Whitlock"],
}
UNANSWERABLE = {"question": "Who is the <b>king</b>?", "answers": []}


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """The command line in this process, which saves its start-up."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GREP_AGENT_RERANKER", "none")
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["grep-agent", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        stdout, stderr = capsys.readouterr()
        document = json.loads(stdout) if "--json" in arguments else None
        return SimpleNamespace(
            returncode=exit.value.code, stdout=stdout, stderr=stderr, json=document
        )

    return run


@pytest.fixture
def reader():
    def reply(request):
        is_shown = "Oakes commanded" in request["messages"][-1]["content"]
        is_asked = "commanded the frigate?" in request["messages"][-1]["content"]
        return "Oakes [1]" if is_shown and is_asked else "NOT FOUND"

    return reply


@pytest.fixture
def bench(cli, server, texts, tmp_path, reader):
    """One repeat of two questions. `oneshot` makes one request for each."""
    server.script(reader)
    (tmp_path / "q.jsonl").write_text(f"{json.dumps(EDITED)}\n{json.dumps(UNANSWERABLE)}\n")

    def run(*arguments, url=server.url):
        server.requests.clear()
        usual = ["--questions", "q.jsonl", "--runs", "1", "--strategy", "oneshot", "--json"]
        return cli("bench", *usual, *(["--url", url] if url else []), *arguments)

    return run


@pytest.fixture
def make_run(tmp_path):
    """A run folder from (question, result) pairs, each with only the fields that matter."""

    def make(name, *pairs, **settings):
        questions = [
            Question(**{"id": f"{name}{n}", "line": n, "question": f"Secret {n}?"} | fields)
            for n, (fields, _) in enumerate(pairs, 1)
        ]
        usual = {"suite": name, "strategy": "checked", "search": None, "model": "m", "runs": 1}
        corpora = [{"size": 1, "questions": [question.id for question in questions]}]
        settings = usual | {"corpora": corpora} | settings
        run = log.Run(tmp_path / name, settings, {}, {q.id: q for q in questions}, {})
        with log.open_run(run), (run.folder / log.ANSWERS).open("w") as answers:
            for question, (_, fields) in zip(questions, pairs, strict=True):
                status = "answered" if fields.get("answer") else "not_found"
                result = asdict(Answer(question.question, status, "declined", **fields))
                row = {"corpus": 1, "question": question.id, "repeat": 1, "seed": 0}
                print(json.dumps(row | {"result": result}), file=answers)
        return run.folder

    return make
