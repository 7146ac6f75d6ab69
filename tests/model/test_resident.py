"""The engine that stays loaded: real processes and locks, with a stand-in for llama.cpp."""

import json
import os
import signal
import struct
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from grep_agent.errors import ModelError
from grep_agent.model.local import control
from grep_agent.model.local.keeper import is_held
from grep_agent.model.local.template import undated_template
from grep_agent.model.opening import open_model
from grep_agent.model.protocol import Request

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
MESSAGES = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello"}]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folders = [str(Path(__file__).with_name("fake")), *sys.path]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(folders))
    monkeypatch.setenv("PATH", str(tmp_path))  # no llama-server
    monkeypatch.setenv("GREP_AGENT_KEEP", "120")
    home = control.current_home()
    assert home.folder.is_relative_to(tmp_path)
    yield home
    control.stop(home)
    wait_until(lambda: not any(map(is_alive, starts(tmp_path))))


@pytest.fixture
def weights(tmp_path):
    return model_file(tmp_path / "first.gguf", says="first")


def model_file(path, **manner):
    path.write_bytes(b"GGUF" + json.dumps(manner).encode())
    return str(path)


def said(weights, prefix_length=0):
    with open_model(None, weights) as model:
        return model.complete(Request(MESSAGES, prefix_length=prefix_length)).text


def starts(folder):
    noted = folder / "starts"
    return list(map(int, noted.read_text().split())) if noted.exists() else []


def state_of(pid, field):
    line = ["/bin/ps", "-o", f"{field}=", "-p", str(pid)]
    return subprocess.run(line, capture_output=True, text=True).stdout.strip()


def is_alive(pid):
    return state_of(pid, "stat")[:1] not in ("", "Z")


def wait_until(condition):
    end = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.05)


def test_two_commands_at_once_start_one_engine_which_stays_until_stopped(
    weights, command, cli, texts, tmp_path
):
    line = [*command, "ask", "Who is the cook?", "--texts", texts, "--model", weights]
    line += ["--strategy", "plain", "--json"]
    both = [subprocess.Popen(line, stdout=subprocess.PIPE) for _ in range(2)]
    answers = [json.loads(each.communicate()[0]) for each in both]
    assert [each["answer"] for each in answers] == ["first", "first"]
    (pid,) = starts(tmp_path)
    status = cli("engine", "status", "--json").json
    assert (status["running"], status["pid"]) == (True, pid)
    assert cli("engine", "stop", "--json").json["stopped"]
    assert not is_alive(pid)


def test_it_is_private_to_its_user(weights, home):
    said(weights)
    assert httpx.post(home.running().url, json={}, trust_env=False).status_code == 401
    assert [path.stat().st_mode & 0o077 for path in (home.folder, home.record)] == [0, 0]


def test_it_leaves_when_its_time_is_up(weights, home, tmp_path):
    said(weights)
    assert 0 < home.seconds_left() <= 120
    home.keep_for(0)
    wait_until(lambda: not is_held(home.alive))
    assert not is_alive(*starts(tmp_path))


def test_with_no_time_to_keep_it_goes_with_its_last_user(weights, tmp_path, monkeypatch):
    monkeypatch.setenv("GREP_AGENT_KEEP", "0")
    with open_model(None, weights):
        said(weights)
        assert is_alive(starts(tmp_path)[-1])
    assert not any(map(is_alive, starts(tmp_path)))


@pytest.mark.parametrize("victim", ["pid", "ppid"])
def test_a_killed_engine_or_keeper_is_replaced_under_an_open_program(weights, home, victim):
    with open_model(None, weights) as model:
        first = home.running()
        os.kill(int(state_of(first.pid, victim)), signal.SIGKILL)
        assert model.complete(Request(MESSAGES)).text == "first"
    assert home.running().pid != first.pid
    wait_until(lambda: not is_alive(first.pid))


def test_another_model_or_a_changed_file_takes_the_place_of_the_first(weights, tmp_path):
    other = model_file(tmp_path / "other.gguf", says="other")
    with open_model(None, weights) as model:
        assert said(other) == "other"
        assert model.complete(Request(MESSAGES)).text == "first"
    assert said(model_file(Path(weights), says="retrained")) == "retrained"
    assert list(map(is_alive, starts(tmp_path))) == [False, False, False, True]


def test_an_upgrade_takes_the_place_of_the_old_engine(weights, tmp_path, monkeypatch):
    said(weights)
    monkeypatch.setattr(control, "version", lambda name: "9999.1")
    said(weights)
    assert list(map(is_alive, starts(tmp_path))) == [False, True]


def test_a_prefix_is_read_once_and_outlives_the_engine(weights, home, tmp_path):
    for _ in range(2):
        said(weights, prefix_length=1)
        said(weights, prefix_length=1)
        control.stop(home)
    paths = (tmp_path / "requests").read_text().replace("=", "/").split()
    assert [path.rpartition("/")[2] for path in paths] == [
        *("completions", "save", "completions", "completions"),
        *("restore", "completions", "completions"),
    ]


def test_a_template_loses_its_clock_so_that_prefixes_outlast_midnight(tmp_path):
    template = b"""Today: {{ strftime_now("%d %B %Y") }}."""
    field = b"tokenizer.chat_template" + struct.pack("<IQ", 8, len(template)) + template
    (tmp_path / "m.gguf").write_bytes(b"GGUF" + field + b"and more")
    assert undated_template(tmp_path / "m.gguf") == "Today: {{ '01 January 2026' }}."


@pytest.mark.parametrize(
    ("status", "log", "cause"),
    [
        (132, "", "lacks instructions"),
        (137, "", "memory runs out"),
        (1, "ImportError: libgomp.so.1: cannot open shared object file", "libgomp1"),
        (1, "error loading model: unknown model architecture: 'new'", "give --model another"),
        (3, "something else", "status 3: something else"),
    ],
)
def test_an_engine_that_cannot_start_names_the_cause(tmp_path, home, status, log, cause):
    with pytest.raises(ModelError, match=cause):
        said(model_file(tmp_path / "m.gguf", status=status, log=log))
    assert home.running() is None


@pytest.mark.parametrize("keep", ["soon", "-1", "nan"])
def test_a_bad_time_to_keep_is_refused(weights, monkeypatch, keep):
    monkeypatch.setenv("GREP_AGENT_KEEP", keep)
    with pytest.raises(ModelError, match="number of seconds"):
        said(weights)


def test_doctor_tries_the_engine_and_fetches_no_model(weights, cli, texts, tmp_path):
    def details(*flags):
        checks = cli("doctor", "--texts", texts, "--json", *flags).json["checks"]
        return {check["name"]: check["detail"] for check in checks}

    assert "not downloaded yet" in details()["model"]
    assert "the embedded engine starts" in details("--model", weights)["server"]
    unfit = model_file(tmp_path / "unfit.gguf", status=132)
    assert "lacks instructions" in details("--model", unfit)["server"]
