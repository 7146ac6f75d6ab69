import re
from pathlib import Path

import typer.main

from grep_agent.cli.app import app

ROOT = Path(__file__).parent.parent


def test_the_python_examples_run(server, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    server.script("Corwin Ashby [1]")
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    exec(code.replace("http://localhost:8000", server.url), {})
    promised = re.findall(r"print\(.*# (.+)", code)
    assert promised
    assert set(promised) <= set(capsys.readouterr().out.splitlines())


def test_the_reference_has_every_command_and_flag():
    page = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    for name, command in typer.main.get_command(app).commands.items():
        flags = [flag for option in command.params for flag in option.opts if flag.startswith("--")]
        assert [word for word in (f"grep-agent {name}", *flags) if word not in page] == []
