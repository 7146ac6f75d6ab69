"""What must work wherever the package is installed. `.ci/check-install` runs it on a wheel."""

import asyncio
import os

from mcp import Client, StdioServerParameters


def test_the_version_is_told(cli):
    assert cli("--version").stdout.startswith("grep-agent 0.")


def test_ask_answers(cli, texts, server):
    server.script("Tapin [1]")
    result = cli("ask", "Who is the cook?", "--url", server.url)
    assert result.stdout.startswith("Tapin\n")
    assert "voyage.txt:11" in result.stdout


def test_the_bench_has_its_questions_and_sample_texts(cli, server, dead_url, monkeypatch):
    result = cli("bench", "--questions", "samples", "--runs", "1", "--url", server.url, "--json")
    (row,) = result.json["results"]
    assert (row["corpus"], row["answers"], row["correct"]) == (5, 9, 1)
    assert row["seen"] > 5
    monkeypatch.setenv("GREP_AGENT_NOVELS_URL", dead_url)
    assert "5097-8.txt could not be downloaded" in cli("bench", "--json").json["error"]


def test_an_mcp_client_gets_read_only_tools(command, texts, tmp_path):
    (tmp_path / "secret.txt").write_text("Not for the client.")
    arguments = [*command[1:], "mcp", "--texts", str(texts)]
    server = StdioServerParameters(
        command=command[0], args=arguments, env=dict(os.environ), cwd=tmp_path
    )

    async def talk():
        async with Client(server) as client:
            return (
                (await client.list_tools()).tools,
                await client.call_tool("grep", {"pattern": "TAPIN"}),
                await client.call_tool("read", {"work": "../secret.txt", "chapter": 1}),
            )

    tools, found, outside = asyncio.run(talk())
    assert [tool.name for tool in tools][:4] == ["list_works", "list_chapters", "grep", "read"]
    assert all(tool.annotations.read_only_hint for tool in tools)
    assert "voyage.txt:11, ch. 2 §2\nThe cook was called Tapin." in found.content[0].text
    assert outside.is_error
    assert "No work is named" in outside.content[0].text
