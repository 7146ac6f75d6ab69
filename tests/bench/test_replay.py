import json

import pytest

from grep_agent.bench import log
from grep_agent.bench.replay import Recording, RecordingModel, read_recording
from grep_agent.errors import PromptTooLongError
from grep_agent.model.protocol import Call, Manner, Reply, Request


def figures(result, *names):
    (row,) = result.json["results"]
    return [row[name] for name in names]


def test_a_replay_asks_nothing_and_is_not_timed(bench, server):
    first = bench("--out", "a", "--strategy", "checked")
    assert figures(first, "replayed") == [0]
    assert figures(first, "median_seconds")[0] > 0
    again = bench("--out", "b", "--strategy", "checked", "--replay", "a")
    assert server.requests == []
    same = ("correct", "wrong", "profile", "median_fresh_tokens")
    assert figures(again, *same) == figures(first, *same)
    assert figures(again, "replayed")[0] > 0


def test_a_replay_of_a_replay_needs_no_server(bench, dead_url):
    bench("--out", "a")
    bench("--out", "b", "--replay", "a", url=dead_url)
    result = bench("--out", "c", "--replay", "b", url=None)
    assert figures(result, "model", "correct", "replayed", "median_seconds") == [
        "scripted",
        2,
        2,
        None,
    ]


def test_only_new_requests_are_asked_and_several_runs_add_up(bench, server):
    bench("--out", "a", "--only", "1")
    assert figures(bench("--out", "b", "--replay", "a"), "answers", "replayed") == [2, 1]
    assert len(server.requests) == 1
    bench("--out", "c", "--only", "2-")
    assert figures(bench("--out", "d", "--replay", "a", "--replay", "c"), "replayed") == [2]


def test_another_models_replies_are_never_taken(bench, server):
    bench("--out", "a")
    result = bench("--out", "b", "--replay", "a", "--model", "other")
    assert (len(server.requests), figures(result, "replayed")) == (2, [0])
    assert "no replies from other" in result.stderr


def test_a_missing_reply_is_not_asked_of_the_default_model_instead(bench):
    bench("--out", "a", "--only", "1")
    result = bench("--out", "b", "--replay", "a", url=None)
    assert result.returncode == 2
    assert "needed from scripted" in result.json["error"]


def test_a_replay_without_out_does_not_just_resume_its_source(bench):
    source = bench().json["folder"]
    result = bench("--replay", source)
    assert result.json["folder"] != source
    assert figures(result, "replayed") == [2]


def test_a_damaged_reply_is_asked_again(bench, server, tmp_path):
    bench("--out", "a")
    path = tmp_path / "a/replies.jsonl"
    path.write_text("7\n[]\n" + path.read_text()[:-20])
    assert figures(bench("--out", "b", "--replay", "a"), "correct", "replayed") == [2, 1]


def test_replies_come_back_whole_and_so_do_refusals(bench, tmp_path):
    reply = Reply("Yes", (Call("grep", {"works": ["a"]}),), odds=(("Yes", 0.123456789),))
    short, long = (Request([{"content": text}], manner=Manner(odds=True)) for text in "ab")

    class Model:
        name, window, is_small = (lambda self: "scripted"), (lambda self: 99), (lambda self: True)

        def complete(self, request):
            if request == long:
                raise PromptTooLongError("too long")
            return reply

    bench("--out", "a")
    model = RecordingModel(Recording(), Model)
    with log.appending(tmp_path / "a/replies.jsonl") as write:
        model.record_with(write)
        model.complete(short)
        with pytest.raises(PromptTooLongError):
            model.complete(long)
    again = RecordingModel(read_recording([tmp_path / "a"], "scripted"), pytest.fail)
    later = Request(short.messages, manner=short.manner, deadline=5.0)
    assert (again.complete(later), again.window(), again.is_small()) == (reply, 99, True)
    with pytest.raises(PromptTooLongError):
        again.complete(long)


def test_the_profile_is_chosen_once_and_recorded(bench, tmp_path):
    assert figures(bench("--out", "a"), "profile") == ["free"]
    assert figures(bench("--out", "b", "--profile", "led"), "profile") == ["led"]
    assert json.loads((tmp_path / "b/run.json").read_text())["settings"]["profile"] == "led"
    assert "(profile)" in bench("--out", "a", "--profile", "led").json["error"]
