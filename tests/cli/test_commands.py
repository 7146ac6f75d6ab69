import os
import pty
import shlex
import subprocess
import sys

import pytest

from grep_agent import prompts

COMMANDS = [
    "works",
    "chapters",
    "grep",
    "read",
    "search",
    "ask",
    "chat",
    "bench",
    "report",
    "doctor",
    "mcp",
    "serve",
]
QUESTION = "Who commanded the frigate?"


def test_the_browsing_commands_give_the_contracts_fields(cli, texts):
    (texts / "empty.pdf").touch()
    works = cli("works", "--json").json
    assert works["works"][1] == {
        "id": "voyage",
        "title": "voyage",
        "file": "voyage.txt",
        "chapters": 2,
    }
    assert list(works["skipped"][0]) == ["file", "reason"]
    assert cli("chapters", "voy", "--json").json["chapters"][0] == {
        "number": 1,
        "title": "Chapter 1",
        "paragraphs": 2,
    }
    found = cli("grep", "firmin", "--json").json
    assert found["total"] == 1
    assert (
        found["hits"][0].items()
        >= {"work": "jardin", "file": "jardin.txt", "chapter": 2, "paragraph": 1}.items()
    )
    (paragraph,) = cli("read", "jardin", 2, 1, "--count", 1, "--json").json["paragraphs"]
    assert (paragraph["paragraph"], paragraph["text"]) == (1, found["hits"][0]["snippet"])


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["grep", "tapin"], 0),
        (["grep", "zebra"], 1),
        (["grep", "("], 2),
        (["grep"], 2),
        (["read", "voyage", "x", "1"], 2),
        (["works", "--texts", "nowhere"], 2),
        (["report", "nowhere"], 2),
        (["ask", "Who?", "--strategy", "guess"], 2),
    ],
)
def test_the_exit_status_is_greps_and_an_error_is_json_too(cli, texts, arguments, status):
    result = cli(*arguments, "--json")
    assert (result.returncode, "error" in result.json) == (status, status == 2)


def test_the_quick_form_of_grep_gives_what_the_full_one_does(cli, texts, monkeypatch):
    monkeypatch.setenv("GREP_AGENT_TEXTS", str(texts))
    assert cli("grep", "the").stdout == cli("grep", "the", "--limit", "20").stdout != ""


def test_ask_gives_the_contracts_fields(cli, texts, server, monkeypatch):
    monkeypatch.setenv("GREP_AGENT_URL", server.url)
    server.script("Whitlock [1]")
    answer = cli("ask", QUESTION, "--json").json
    assert (answer["status"], answer["answer"]) == ("answered", "Whitlock")
    assert answer["citations"][0].keys() >= {"work", "file", "chapter", "paragraph", "quote"}
    assert answer["usage"].keys() >= {
        "tool_calls",
        "tokens_read",
        "tokens_cached",
        "tokens_written",
        "seconds",
    }


def test_not_found_says_what_was_searched_and_skipped_and_hides_the_refused(cli, texts, server):
    (texts / "scan.pdf").write_bytes(b"%PDF-")
    server.script("NOT FOUND")
    result = cli("ask", QUESTION, "--url", server.url)
    assert result.returncode == 1
    assert f'Searched: grep "{QUESTION}"' in result.stdout
    assert "scan.pdf" in result.stdout


def test_a_server_fault_exits_with_2(cli, texts, server):
    server.script("")
    result = cli("ask", QUESTION, "--url", server.url, "--json")
    assert (result.returncode, result.json["status"]) == (2, "error")


def test_text_is_neither_markup_nor_an_escape_on_a_terminal(command, texts):
    (texts / "odd.txt").write_text(
        "A long enough line of words with a [bold]trap[/bold] in it \x1b]0;title\x07 "
        + "and more words after it, to be sure that it is text. " * 9
    )
    screen, terminal = pty.openpty()
    subprocess.run([*command, "grep", "words", "--texts", texts], stdout=terminal, check=True)
    shown = os.read(screen, 10_000).decode()
    assert "[bold]trap[/bold]" in shown
    assert "\x1b]" not in shown


def test_a_piped_grep_is_plain_and_imports_no_more_than_it_needs(texts):
    line = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "grep_agent",
        "grep",
        "tapin",
        "--texts",
        texts,
    ]
    result = subprocess.run(line, capture_output=True, text=True, check=True)
    imported = {row.rpartition("|")[2].strip() for row in result.stderr.splitlines()}
    assert "\x1b" not in result.stdout
    assert "library" in imported
    assert imported.isdisjoint(
        {"typer", "rich", "numpy", "httpx", "mcp", "onnxruntime", "pypdfium2"}
    )


def test_every_command_has_an_example_in_its_help():
    from typer.testing import CliRunner

    from grep_agent.cli.app import app

    for name in COMMANDS:
        assert f"  grep-agent {name}" in CliRunner().invoke(app, [name, "--help"]).output


def following_up(restored):
    """A model that knows the captain until it has restored a follow-up, and then the port."""
    answers = ["Whitlock [1]"]

    def reply(request):
        if request["messages"][0] == prompts.RESTORE_SUBJECT[0]:
            answers.append("Brest [1]")
            return restored
        return answers[-1]

    return reply


def test_chat_restores_the_subject_opens_a_citation_and_saves(cli, texts, server, tmp_path):
    server.script(following_up("Which port did the frigate leave?"))
    lines = [
        "/scope voyage",
        QUESTION,
        "and which port did it leave?",
        "/open",
        "/oops",
        "/save talk.md",
    ]
    result = cli("chat", "--url", server.url, stdin="\n".join(lines))
    assert "A reward of four thousand" in result.stdout
    assert "no command /oops" in result.stderr
    saved = (tmp_path / "talk.md").read_text()
    assert "Question: Which port did the frigate leave?" in server.prompt()
    assert "## and which port did it leave?\n\nBrest\n\n> The frigate left Brest" in saved
    assert "not written" in cli("chat", "--url", server.url, stdin="/save talk.md").stderr


def test_a_follow_up_takes_no_name_from_the_models_memory(cli, texts, server):
    server.script(following_up("Which port did the Lincoln leave?"))
    cli("chat", "--url", server.url, stdin=f"{QUESTION}\nand which port did it leave?")
    assert "Lincoln" not in server.prompt()
    assert f"and which port did it leave? ({QUESTION}" in server.prompt()


def test_doctor_passes_a_good_server_and_names_each_fix(cli, texts, server, dead_url):
    server.pages["/props"] = {"default_generation_settings": {"n_ctx": 2048}}
    server.script(("grep", {"pattern": "code word"}), "It is marmalade.")
    result = cli("doctor", "--url", server.url, "--json")
    statuses = {check["name"]: check["status"] for check in result.json["checks"]}
    assert (result.returncode, statuses["tools"], statuses["window"]) == (0, "ok", "warning")
    assert (
        "one of scripted"
        in cli("doctor", "--url", server.url, "--model", "x", "--json").json["error"]
    )
    assert "Fix: start it" in cli("doctor", "--url", dead_url).stdout


def test_doctor_notices_an_ollama_model_without_a_template(cli, texts, server):
    server.pages["/api/ps"] = {"models": []}
    server.script((200, {"template": "{{ .Prompt }}"}), "Hello")
    assert "Fix: import it with a TEMPLATE" in cli("doctor", "--url", server.url).stdout


def test_serve_prints_vllms_command_with_the_models_parsers(cli):
    printed = cli(
        "serve", "--print", "--model", "Qwen/Qwen3.8-27B", "--data-parallel-size", "2"
    ).stdout
    for part in (
        "--host 127.0.0.1",
        "--enable-prefix-caching",
        "--tool-call-parser qwen3_coder",
        "--reasoning-parser qwen3",
        "--data-parallel-size 2",
    ):
        assert part in printed
    replaced = shlex.split(cli("serve", "--print", "--tool-call-parser=pythonic").stdout)
    assert [part for part in replaced if "parser" in part] == ["--tool-call-parser=pythonic"]
