"""Servers that refuse, stall or fall mute."""

import socket
import threading
import time
from dataclasses import replace

import httpx
import pytest

from grep_agent.errors import CancelledError, DeadlineError, ModelError
from grep_agent.model.client import Client
from grep_agent.model.conversation import Conversation
from grep_agent.model.protocol import Manner, Request
from grep_agent.model.retries import delay_s
from grep_agent.model.transport import exchange, within

GREP = {"type": "function", "function": {"name": "grep", "parameters": {}}}
SYSTEM = {"role": "system", "content": "Be brief."}
FULL = Request([SYSTEM, {"role": "user", "content": "Hello"}], [GREP], Manner(odds=True), seed=1)
OPTIONAL = {"chat_template_kwargs", "reasoning_effort", "seed", "logprobs", "temperature", "tools"}


def refusing(field, status, complaint):
    return lambda body: (status, [{"error": {"message": complaint}}]) if field in body else "Hi"


@pytest.mark.parametrize(
    ("field", "status", "complaint"),
    [
        ("chat_template_kwargs", 400, "No chat_template here"),
        ("reasoning_effort", 400, "It has to keep thinking"),
        ("logprobs", 403, "logprobs are forbidden"),
        ("temperature", 400, "temperature is fixed"),
        ("tools", 404, "Nothing here has tool use"),
        ("tools", 500, "That needs the --jinja flag"),
        ("max_tokens", 400, "Use max_completion_tokens"),
    ],
)
def test_only_what_a_refusal_hints_at_is_given_up_and_it_is_remembered(
    server, field, status, complaint
):
    server.script(refusing(field, status, complaint))
    client = Client(server.url)
    assert client.complete(FULL).text == "Hi"
    assert OPTIONAL - set(server.requests[-1]) <= {field}
    server.requests.clear()
    client.complete(FULL)
    assert len(server.requests) == 1


@pytest.mark.parametrize("field", [*sorted(OPTIONAL), "max_tokens"])
def test_a_refusal_that_names_nothing_is_overcome(server, field):
    server.script(refusing(field, 400, "Invalid"))
    assert Client(server.url).complete(FULL).text == "Hi"


def test_a_refusal_that_nothing_cures_is_reported_and_costs_later_requests_nothing(server):
    server.script((400, [{"error": {"message": "Blocked"}}]))
    client = Client(server.url)
    with pytest.raises(ModelError, match=r"400 \(Blocked\)"):
        client.complete(FULL)
    server.script("Hi")
    client.complete(FULL)
    assert set(server.requests[-1]) >= OPTIONAL


def test_a_template_without_a_system_role_gets_the_instructions_from_the_user(server):
    server.script((400, {"error": "System role not supported"}), "Hi")
    Client(server.url).complete(FULL)
    assert server.requests[-1]["messages"] == [{"role": "user", "content": "Be brief.\n\nHello"}]


def test_a_call_goes_back_signed_and_a_nudge_goes_inside_its_result(server):
    call = {"function": {"name": "grep", "arguments": "{}"}, "extra_content": {"signature": "x"}}
    server.script({"message": {"tool_calls": [call]}})
    conversation = Conversation([SYSTEM], "Hello", Manner(), reminder=" Why?")
    conversation.add_call(Client(server.url).complete(FULL).calls[0], "No hit. Why?")
    conversation.add("user", "Answer now. Why?")
    made, result = conversation.messages[-2:]
    assert made["tool_calls"][0]["extra_content"] == {"signature": "x"}
    assert (result["role"], result["content"]) == ("tool", "No hit.\n\nAnswer now. Why?")


@pytest.mark.parametrize(
    ("asked", "delay"), [("7", 7), ("Mon, 01 Jan 2001 00:00:00 GMT", 0), ("soon", 0)]
)
def test_retry_after_sets_the_delay(asked, delay):
    assert delay_s(httpx.Response(429, headers={"Retry-After": asked}), 0, (0,)) == delay


@pytest.fixture
def stall():
    """A reply that comes only when the test is over."""
    over = threading.Event()
    yield lambda body: over.wait(20) and "Late"
    over.set()


def test_a_mute_server_is_an_error_but_one_that_has_just_replied_is_only_slow(server, stall):
    client = Client(server.url)
    client.window()
    server.script(stall, "Hi", stall)
    with pytest.raises(ModelError, match="sent no reply"):
        client.complete(replace(FULL, deadline=time.monotonic() + 0.5))
    client.complete(FULL)
    with pytest.raises(DeadlineError):
        client.complete(replace(FULL, deadline=time.monotonic() + 0.3))


def test_a_request_is_cancelled_in_flight(server, stall):
    cancel = threading.Event()
    server.script(lambda body: cancel.set() or stall(body))
    with pytest.raises(CancelledError):
        Client(server.url).complete(replace(FULL, cancel=cancel))


def test_cancelling_hangs_up_so_that_the_server_stops_working():
    cancel, hung_up = threading.Event(), threading.Event()

    def listen(listener):
        with listener.accept()[0] as connection:
            connection.recv(9999)
            cancel.set()
            while connection.recv(9999):
                pass
            hung_up.set()

    with socket.create_server(("127.0.0.1", 0)) as listener, httpx.Client(trust_env=False) as http:
        threading.Thread(target=listen, args=(listener,), daemon=True).start()
        with pytest.raises(CancelledError), within(None, cancel):
            exchange(http, f"http://127.0.0.1:{listener.getsockname()[1]}", {}, 20)
        assert hung_up.wait(4)
