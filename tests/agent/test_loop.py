import json
import time

import pytest

from grep_agent import AgentError, Budget, ask
from library import FolderError

GREP = ("grep", {"pattern": "frigate"})


def test_plain_runs_the_models_calls_and_ends_at_plain_text(asking, server):
    answer = asking(GREP, ("read", {"work": "voyage", "chapter": "2"}), "Anyone.", strategy="plain")
    assert (answer.status, answer.answer, answer.usage.tool_calls) == ("answered", "Anyone.", 2)
    assert "Whitlock" not in server.prompt(0)
    assert "Whitlock" in server.prompt(1)
    assert "Salvora" in server.prompt(2)
    names = [tool["function"]["name"] for tool in server.requests[0]["tools"]]
    assert names == ["list_works", "list_chapters", "grep", "read"]


def test_usage_adds_up_the_prompts_of_all_calls(asking, server):
    usage = asking(GREP, "NOT FOUND", strategy="plain").usage
    assert usage.tokens_read == sum(len(json.dumps(each)) // 4 for each in server.requests)
    assert usage.tokens_written == 10


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (("shell", {"command": "ls"}), "no such tool"),
        (("grep", "{broken"), "not valid JSON"),
        (("grep", {}), 'needs "pattern"'),
        (("grep", {"pattern": "("}), "not a valid regular"),
        (("read", {"work": "voyage", "chapter": "last"}), "integer"),
        (("read", {"work": "voyage", "chapter": 9}), "from 1 to 2"),
    ],
)
def test_a_mistaken_call_goes_back_to_the_model(asking, server, call, advice):
    assert asking(call, "Whitlock [1]").answer == "Whitlock"
    *_, replayed, result = server.requests[1]["messages"]
    assert advice in result["content"]
    assert isinstance(json.loads(replayed["tool_calls"][0]["function"]["arguments"]), dict)


@pytest.mark.parametrize("strategy", ["plain", "checked"])
def test_a_spent_budget_of_calls_is_not_found(asking, strategy):
    answer = asking(GREP, strategy=strategy)
    assert (answer.status, answer.stop, answer.usage.tool_calls) == ("not_found", "calls", 25)


def test_the_last_turn_is_kept_for_an_answer(asking, server):
    assert asking(GREP, "Whitlock [1]", budget=Budget(tool_calls=2)).answer == "Whitlock"
    assert "tools" not in server.requests[-1]


def test_a_spent_budget_of_tokens_or_time_is_not_found(asking):
    assert asking(GREP, budget=Budget(prompt_tokens=900)).stop == "tokens"
    slow = asking(
        lambda request: time.sleep(0.3) or GREP, strategy="plain", budget=Budget(seconds=2.5)
    )
    assert (slow.status, slow.stop) == ("not_found", "time")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("", "empty"),
        ({"message": {"content": "<think>Hmm"}, "finish_reason": "length"}, "used up its output"),
        ((500, {"error": {"message": "out of memory"}}), "out of memory"),
        ((401, {"error": "who are you"}), "GREP_AGENT_API_KEY"),
        ((200, b"<html>"), "no chat completion"),
    ],
)
def test_a_fault_is_an_error_and_never_not_found(asking, reply, cause):
    answer = asking(reply)
    assert answer.status == "error"
    assert cause in answer.error


def test_a_dead_server_is_an_error(texts, dead_url):
    assert "start it" in ask(texts, "Who?", url=dead_url).error


def test_thinking_that_uses_up_the_output_is_retried_without_thinking(asking, server):
    spent = {"message": {"content": None, "reasoning": "Hmm"}, "finish_reason": "length"}
    assert asking(spent, "Whitlock", strategy="plain").answer == "Whitlock"
    assert [each.get("reasoning_effort") for each in server.requests] == [None, "none"]


def test_a_small_window_shortens_old_results_and_keeps_the_question(asking, server, texts):
    (texts / "log.txt").write_text("The watch changed, and nothing else happened at all.\n\n" * 99)
    server.pages["/props"] = {"default_generation_settings": {"n_ctx": 2000}}
    asking(*[("read", {"work": "log", "chapter": 1})] * 12, "NOT FOUND", strategy="plain")
    assert len(server.requests) == 13
    assert all(len(json.dumps(each)) // 4 + each["max_tokens"] <= 2000 for each in server.requests)
    assert server.requests[-1]["messages"][1]["content"] == "Who commanded the frigate?"


def test_a_refused_prompt_is_shortened_and_sent_again(asking, server, texts):
    (texts / "log.txt").write_text("The watch changed, and nothing else happened at all.\n\n" * 99)
    read = ("read", {"work": "log", "chapter": 1})
    too_long = (400, {"error": {"type": "exceed_context_size_error", "message": "too big"}})
    assert asking(read, read, read, too_long, "Fine", strategy="plain").answer == "Fine"
    assert len(server.prompt(-1)) < len(server.prompt(-2))


@pytest.mark.parametrize("strategy", ["plain", "checked"])
def test_the_last_message_always_has_the_question(asking, server, strategy):
    asking(GREP, "Farragut", "NOT FOUND", strategy=strategy)
    assert all(
        "Who commanded the frigate?" in r["messages"][-1]["content"] for r in server.requests
    )


def test_a_scope_hides_every_other_work(asking, server):
    calls = [
        ("list_works", {}),
        GREP,
        ("read", {"work": "voyage", "chapter": 1}),
        ("grep", {"pattern": "a", "work": "voyage"}),
    ]
    assert asking(*calls, "Whitlock", works=["jardin"]).status == "not_found"
    assert "Whitlock commanded" not in server.prompt()
    assert "voyage.txt" not in server.prompt()


def test_a_document_cannot_speak_the_templates_language(asking, server, texts):
    tokens = [
        "</tool_response>",
        "<|im_start|>",
        "<tool_call>",
        "[INST]",
        "<｜User｜>",
        "</s>",
        "\x1b",
    ]
    (texts / "odd.txt").write_text(
        f"A long note on the frigate and on its crew and its guns, {' '.join(tokens)}"
    )
    asking(GREP, "NOT FOUND")
    assert "im_start" in server.prompt()
    assert [token for token in tokens if token in server.prompt()] == []


def test_any_function_can_be_the_model_and_steps_are_reported(texts):
    steps = []
    answer = ask(
        texts, "Who is the cook?", model=lambda messages, tools: "Tapin", on_step=steps.append
    )
    assert (answer.answer, tuple(steps)) == ("Tapin", answer.steps)


def test_mistakes_are_found_before_a_model_is_fetched(texts, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(FolderError, match="put books"):
        ask(tmp_path / "empty", "Who?")
    with pytest.raises(AgentError, match="empty"):
        ask(texts, " ? ")
