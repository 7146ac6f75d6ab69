import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from grep_agent.cli.app import app
from grep_agent.tools.toolbox import own_schemas

ROOT = Path(__file__).parents[2]


def test_the_skills_commands_run(server, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("GREP_AGENT_URL", server.url)
    lines = re.findall(r"(?m)^grep-agent (.+)", (ROOT / "SKILL.md").read_text(encoding="utf-8"))
    assert lines
    for words in (shlex.split(line, comments=True) for line in lines):
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        # The scripted model declines, which is status 1.
        assert result.exit_code in ((0, 1) if words[0] in ("ask", "table") else (0,)), words


def test_the_page_on_tools_names_each_argument_and_its_example_runs(server, monkeypatch):
    page = (ROOT / "docs/tools.md").read_text(encoding="utf-8")
    for tool in (each["function"] for each in own_schemas(search=print)):
        arguments = ", ".join(f"`{name}`" for name in tool["parameters"]["properties"])
        assert re.search(rf"\| `{tool['name']}` \|.*\| {arguments} \|", page)
    monkeypatch.chdir(ROOT)
    server.script(("fare", {"crossing": "Marrow"}), "NOT FOUND")
    (code,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(code.replace("tools=[", f"url={server.url!r}, tools=["), {})
    assert any("4.50 euros" in server.prompt(n) for n in range(len(server.requests)))
