"""Optional: vLLM's real front end, with no GPU. GREP_AGENT_VLLM names its program.

It gets `serve`'s flags, checks each request, renders the model's template and parses the reply.
Only the tokens that its engine would write are scripted.
"""

import json
import os
import socket
import subprocess

import httpx
import pytest

from grep_agent.errors import PromptTooLongError
from grep_agent.model.client import Client
from grep_agent.model.local.engine import becomes_ready
from grep_agent.model.local.vllm import vllm_command
from grep_agent.model.protocol import Manner, Request

PROGRAM = os.environ.get("GREP_AGENT_VLLM")
pytestmark = pytest.mark.skipif(not PROGRAM, reason="GREP_AGENT_VLLM is not set")
CALLS = {
    "HuggingFaceTB/SmolLM3-3B": "<tool_call>\n{}\n</tool_call>",
    "ibm-granite/granite-3.3-2b-instruct": "<|tool_call|>[{}]",
}
WITHOUT_GPU = {"VLLM_TARGET_DEVICE": "cpu", "CUDA_VISIBLE_DEVICES": "", "VLLM_NO_USAGE_STATS": "1"}
WINDOW = 8192


@pytest.fixture(scope="module", params=CALLS)
def front_end(request, tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    _, _, *flags = vllm_command(request.param, "127.0.0.1", port, [f"--max-model-len={WINDOW}"])
    url, log = f"http://127.0.0.1:{port}", tmp_path_factory.mktemp("vllm") / "log"
    line = [PROGRAM, "launch", "render", *flags]
    with (
        log.open("w") as output,
        subprocess.Popen(line, env=os.environ | WITHOUT_GPU, stdout=output, stderr=output) as vllm,
        httpx.Client(base_url=url, timeout=60, trust_env=False) as http,
    ):
        try:
            assert becomes_ready(url, lambda: vllm.poll() is None), log.read_text()[-2000:]
            yield request.param, http
        finally:
            vllm.kill()


class Bridge:
    """Takes the place of the engine. `write` gives the model's text for a rendered prompt."""

    def __init__(self, model, http, server):
        self.model, self.http, self.url = model, http, server.url
        self.write = lambda prompt: "NOT FOUND"
        self.refusals, self.parsed = [], []
        server.pages["/v1/models"] = http.get("/v1/models").json()
        server.script(self.complete)

    def call(self, name, **arguments):
        return CALLS[self.model].format(json.dumps({"name": name, "arguments": arguments}))

    def post(self, path, **body):
        return self.http.post(path, json=body).raise_for_status().json()

    def complete(self, request):
        rendered = self.http.post("/v1/chat/completions/render", json=request)
        if rendered.is_error:
            self.refusals.append(rendered.text)
            return rendered.status_code, rendered.content
        read = rendered.json()["token_ids"]
        text = self.write(self.post("/detokenize", tokens=read)["prompt"])
        tokens = self.post("/tokenize", prompt=text, add_special_tokens=False)["tokens"]
        choice = {"index": 0, "token_ids": tokens}
        if request.get("logprobs"):
            sure = [{"token_id": token, "logprob": 0, "rank": 1} for token in tokens]
            choice["logprobs"] = {"content": [each | {"top_logprobs": [each]} for each in sure]}
        reply = self.post(
            "/v1/chat/completions/derender",
            model=self.model,
            chat_request=request,
            prompt_tokens=len(read),
            generate_response={"choices": [choice]},
        )
        calls = reply["choices"][0]["message"].get("tool_calls") or ()
        self.parsed += [call["function"]["name"] for call in calls]
        return 200, reply


@pytest.fixture
def vllm(front_end, server):
    return Bridge(*front_end, server)


def test_doctor_sees_a_call_parsed_by_vllm_and_its_window(vllm, cli, texts):
    call = vllm.call("grep", pattern="code word")
    vllm.write = lambda prompt: "It is marmalade." if "marmalade" in prompt else call
    checks = {c["name"]: c for c in cli("doctor", "--url", vllm.url, "--json").json["checks"]}
    assert {check["status"] for check in checks.values()} == {"ok"}
    assert (checks["window"]["detail"], vllm.parsed, vllm.refusals) == (
        "8,192 tokens",
        ["grep"],
        [],
    )


def test_a_free_model_sees_its_tools_its_own_call_and_the_result(vllm, cli, texts):
    def write(prompt):
        if "query_table" not in prompt:
            return "yes"
        return "Tapin [1]" if "T.pin" in prompt else vllm.call("grep", pattern="T.pin")

    vllm.write = write
    answer = cli("ask", "Who is the cook?", "--url", vllm.url, "--profile", "free", "--json").json
    assert (answer["answer"], vllm.parsed, vllm.refusals) == ("Tapin", ["grep"], [])


def test_a_bench_runs_four_questions_at_once(vllm, cli, texts, tmp_path):
    question = {"question": "Who is the cook?", "answers": ["Tapin"]}
    (tmp_path / "q.jsonl").write_text(json.dumps(question))
    vllm.write = lambda prompt: "Tapin [1]" if "query_table" in prompt else "yes"
    flags = ("--questions", "q.jsonl", "--runs", 8, "--jobs", 4, "--profile", "free", "--json")
    (result,) = cli("bench", "--url", vllm.url, "--texts", texts, *flags).json["results"]
    assert (result["correct"], result["errors"], vllm.refusals) == (8, 0, [])


def test_the_chances_of_tokens_come_back_and_an_overflow_is_known_for_one(vllm):
    vllm.write = lambda prompt: "yes"
    client = Client(vllm.url)
    reply = client.complete(Request([{"role": "user", "content": "So?"}], (), Manner(odds=True)))
    assert reply.odds == (("yes", 1.0),)
    with pytest.raises(PromptTooLongError):
        client.complete(Request([{"role": "user", "content": "word " * WINDOW}]))
