import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent
# Real models are too large to fetch for every run of the tests.
MODEL_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "grep-agent-tests")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=80)
settings.load_profile("seeded")

VOYAGE = """\
Chapter 1

The frigate left Brest in May. Captain Whitlock commanded the frigate.

A reward of four thousand five hundred dollars was promised to the lookout.

Chapter 2

They anchored off the island of Salvora, because the mast had split.

The cook was called Tapin. He had sailed in 1983.
"""
GARDEN = """\
Chapitre I

L’Île aux Roses était au cœur du lac. Le sous-
marin y dormait.

Chapitre II

Le jardinier, Firmin, planta quatre-vingt-trois rosiers.
"""


@pytest.fixture(autouse=True)
def _clean_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in ("TEXTS", "URL", "MODEL", "API_KEY", "EMBEDDER", "RERANKER"):
        monkeypatch.delenv(f"GREP_AGENT_{name}", raising=False)
    monkeypatch.setenv("GREP_AGENT_KEEP", "0")
    monkeypatch.setattr("grep_agent.model.client.RETRY_DELAYS_S", (0, 0, 0))


@pytest.fixture
def model_cache(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(MODEL_CACHE))
    return MODEL_CACHE


@pytest.fixture
def texts(tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    (folder / "voyage.txt").write_text(VOYAGE, encoding="utf-8")
    (folder / "jardin.txt").write_text(GARDEN, encoding="utf-8")
    return folder


@pytest.fixture
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "corpus").is_dir():
        pytest.skip("the novels are not at hand")
    return folder


@pytest.fixture
def command():
    """GREP_AGENT_COMMAND names an installed copy to try instead of this checkout."""
    installed = os.environ.get("GREP_AGENT_COMMAND")
    return [installed] if installed else [sys.executable, "-m", "grep_agent"]


@pytest.fixture
def cli(command, tmp_path):
    def run(*arguments, stdin=None):
        line = [*command, *map(str, arguments)]
        result = subprocess.run(line, cwd=tmp_path, input=stdin, capture_output=True, text=True)
        assert "Traceback" not in result.stderr, result.stderr
        result.json = json.loads(result.stdout) if "--json" in arguments else None
        return result

    return run


class Server(ThreadingHTTPServer):
    """A scripted model on loopback, which also serves `pages`.

    A reply is text, (tool, arguments), (status, body), a whole choice as a dict, or a function of
    the request that gives one of those. The last reply is repeated.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {"/v1/models": {"data": [{"id": "scripted"}]}}
        self.replies, self.requests, self.headers = ["NOT FOUND"], [], []

    def script(self, *replies):
        self.replies = list(replies)

    def prompt(self, number=-1):
        return "\n".join(message["content"] for message in self.requests[number]["messages"])

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.headers.append(self.headers)
        page = self.server.pages.get(self.path.partition("?")[0])
        if isinstance(page, bytes) and (wanted := self.headers["Range"]):
            self.send(206, page[int(wanted.removeprefix("bytes=").rstrip("-")) :])
        else:
            self.send(404 if page is None else 200, {} if page is None else page)

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, tuple) and isinstance(reply[0], int):
            return self.send(*reply)
        if isinstance(reply, tuple):
            arguments = reply[1] if isinstance(reply[1], str) else json.dumps(reply[1])
            call = {"id": "x", "function": {"name": reply[0], "arguments": arguments}}
            reply = {"message": {"content": None, "tool_calls": [call]}}
        choice = {"message": {"content": reply}} if isinstance(reply, str) else reply
        usage = {"prompt_tokens": len(json.dumps(request)) // 4, "completion_tokens": 5}
        return self.send(200, {"choices": [choice], "usage": usage})

    def send(self, status, body):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def make_server():
    started = []

    def start():
        started.append(Server())
        threading.Thread(target=started[-1].serve_forever, args=(0.01,), daemon=True).start()
        return started[-1]

    yield start
    for each in started:
        each.shutdown()
        each.server_close()


@pytest.fixture
def server(make_server):
    return make_server()


@pytest.fixture
def dead_url(make_server):
    server = make_server()
    server.shutdown()
    server.server_close()
    return server.url


@pytest.fixture
def asking(server, texts):
    """Ask the scripted model a question about the two texts."""
    from grep_agent import ask

    def run(*replies, question="Who commanded the frigate?", **options):
        server.script(*replies)
        return ask(texts, question, url=server.url, **options)

    return run
