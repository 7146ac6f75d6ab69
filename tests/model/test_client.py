import pytest

from grep_agent.errors import ModelError
from grep_agent.model.client import Client
from grep_agent.model.leaked import leaked_calls
from grep_agent.model.protocol import Call, Request

HELLO = Request([{"role": "user", "content": "Hello"}])
CALL = '{"name": "grep", "arguments": {"pattern": "retry"}}'


@pytest.mark.parametrize(
    "text",
    [
        f"Let me look.\n<tool_call>\n{CALL}\n</tool_call>",
        "<tool_call><function=grep><parameter=pattern>\nretry\n</parameter></function></tool_call>",
        '[grep(pattern="retry")]',
        f"[TOOL_CALLS][{CALL}]",
        '[TOOL_CALLS]grep[ARGS]{"pattern": "retry"}',
        CALL.replace("arguments", "parameters"),
        CALL.replace('"', "'"),
        f"```json\n{CALL}\n```",
        f"<|tool_call|>[{CALL}]",
        f"Let me look [1].\n[{CALL}]",
        f"[TOOL_REQUEST]{CALL}[END_TOOL_REQUEST]",
    ],
)
def test_a_call_written_as_text_is_understood(text):
    assert leaked_calls(text, ["grep"]) == (Call("grep", {"pattern": "retry"}),)


@pytest.mark.parametrize(
    "text", ["Whitlock [1]", '{"name": "Whitlock"}', "print(1)", "grep(pattern=open('x'))"]
)
def test_other_text_is_no_call(text):
    assert leaked_calls(text, ["grep"]) == ()


def test_a_backslash_that_json_forbids_is_kept():
    (call,) = leaked_calls(CALL.replace("retry", r"\d+ m"), ["grep"])
    assert call.arguments == {"pattern": r"\d+ m"}


@pytest.mark.parametrize("suffix", ["", "/", "/v1", "/v1/"])
def test_a_url_works_with_or_without_v1(server, suffix):
    server.script("<think>Hmm.</think> Hi")
    assert Client(server.url + suffix).complete(HELLO).text == "Hi"
    assert server.requests[0]["model"] == "scripted"


def test_a_local_server_is_never_reached_through_a_proxy(server, make_server, monkeypatch):
    proxy = make_server()
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, proxy.url)
    monkeypatch.setenv("GREP_AGENT_API_KEY", "open-sesame")
    Client(server.url).complete(HELLO)
    assert proxy.headers == []
    assert server.headers[-1]["Authorization"] == "Bearer open-sesame"


@pytest.mark.parametrize(
    ("status", "message", "attempts"),
    [
        (429, "busy", 4),
        (503, "busy", 4),
        (500, "oops", 2),
        (500, "Failed to parse tool call arguments", 1),
        (401, "no", 1),
        (404, "no such model", 1),
    ],
)
def test_only_passing_faults_are_retried(server, status, message, attempts):
    server.script((status, {"message": message}))
    with pytest.raises(ModelError, match=message):
        Client(server.url).complete(HELLO)
    assert len(server.requests) == attempts


def test_a_field_that_the_server_rejects_is_left_out(server):
    server.script((400, {"error": "unknown field reasoning_effort"}), "Hi")
    assert Client(server.url).complete(HELLO).text == "Hi"
    assert "reasoning_effort" not in server.requests[1]


@pytest.mark.parametrize(
    ("path", "page", "window"),
    [
        ("/v1/models", {"data": [{"id": "scripted", "max_model_len": 9000}]}, 9000),
        ("/props", {"default_generation_settings": {"n_ctx": 9000}}, 9000),
        ("/api/ps", {"models": [{"name": "scripted:latest", "context_length": 9000}]}, 9000),
        ("/api/ps", {"models": []}, 4096),
        (
            "/api/v1/models",
            {
                "models": [
                    {"key": "scripted", "loaded_instances": [{"config": {"context_length": 9000}}]}
                ]
            },
            9000,
        ),
        ("/other", {}, None),
    ],
)
def test_the_real_window_is_found_on_each_server(server, path, page, window):
    server.pages[path] = page
    assert Client(server.url).window() == window


@pytest.mark.parametrize(
    ("name", "small"),
    [
        ("llama3.2:3b", True),
        ("SmolLM2-135M", True),
        ("smollm3", True),
        ("Qwen3-30B-A3B", False),
        ("Qwen3.8-27B", False),
        ("mine", False),
    ],
)
def test_a_models_size_is_read_from_its_name(server, name, small):
    assert Client(server.url, name).is_small() == small


def test_calls_are_copied_into_the_text_for_a_template_that_drops_them(server, asking):
    server.pages["/props"] = {"chat_template": "{{ tools }} {{ message.content }}"}
    asking(("grep", {"pattern": "retry"}), "NOT FOUND", strategy="plain")
    assert f"<tool_call>\n{CALL}\n</tool_call>" in server.prompt()
    assert "write <tool_call>" in server.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("path", "entry", "small"),
    [
        ("/api/tags", {"name": "mine:latest", "details": {"parameter_size": "3.2B"}}, True),
        ("/api/tags", {"name": "mine", "details": {"parameter_size": "8.0B"}}, False),
        ("/api/v1/models", {"key": "mine", "params_string": "270M"}, True),
        ("/api/v1/models", {"key": "mine", "params_string": "26B-A4B"}, False),
        ("/api/v1/models", {"key": "mine", "params_string": None}, False),
    ],
)
def test_a_models_size_is_asked_of_its_server(server, path, entry, small):
    server.pages[path] = {"models": [entry]}
    assert Client(server.url, "mine").is_small() == small


def test_an_api_that_is_not_under_v1_is_found(server):
    server.pages = {"/v4/models": {"data": [{"id": "mine"}]}}
    assert Client(f"{server.url}/v4/chat/completions").name() == "mine"


@pytest.mark.parametrize(
    ("template", "is_rendered"),
    [
        ("{%- if xml_tools or tools -%}{{ 'Use %} these' }}{% endif %}", True),
        ("""{% if xml_tools %}{{ "Use <tools></tools> }} tools" }} tools{% endif %}""", False),
    ],
)
def test_tools_go_as_text_to_a_template_that_only_speaks_of_them(server, template, is_rendered):
    server.pages["/props"] = {"chat_template": template}
    messages = [{"role": "system", "content": "Look."}, *HELLO.messages]
    Client(server.url).complete(Request(messages, [{"function": {"name": "grep"}}]))
    assert ("tools" in server.requests[0], "grep" not in server.prompt()) == (is_rendered,) * 2
