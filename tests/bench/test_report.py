from dataclasses import replace
from xml.etree import ElementTree

import pytest

from grep_agent.records import Claim, Step, Usage

OAKES, UNANSWERABLE = {"answers": ("Oakes",)}, {"answers": ()}
SHOWN = Step("tool", "grep", "", text="Oakes commanded it.")
SAID = Step("model", "reply", "", text="Oakes [1]")
WEIGHED = Step("check", "weigh", "", {"answer": "Oakes", "signals": {}, "confidence": 0.2})
HOP = replace(WEIGHED, arguments={**WEIGHED.arguments, "hop": True})


def guess(answer, confidence):
    return {"guess": Claim(answer, ()), "confidence": confidence}


@pytest.mark.parametrize(
    ("question", "result", "stage"),
    [
        (OAKES, {"answer": "Oakes"}, None),
        (OAKES, {"answer": "Tapin", "steps": (replace(SHOWN, text="Tapin cooked."),)}, "ranking"),
        (OAKES, {"steps": (SHOWN,)}, "reading"),
        (OAKES, {"steps": (SHOWN, HOP)}, "reading"),
        (OAKES, {"steps": (SHOWN, SAID)}, "verifying"),
        (OAKES, {"answer": "Tapin", "steps": (SHOWN, SAID, WEIGHED)}, "weighing"),
        (OAKES, guess("Oakes", 0.3), "weighing"),
        ({"answers": ("yes",)}, {"steps": (replace(SAID, text="Yes"),)}, "ranking or reading"),
        (UNANSWERABLE, {"answer": "Oakes"}, "declining"),
        (UNANSWERABLE, guess("Oakes", 0.3), None),
    ],
)
def test_a_miss_is_put_down_to_the_last_stage_that_the_answer_reached(
    cli, make_run, question, result, stage
):
    (row,) = cli("report", make_run("a", (question, result)), "--each", "--json").json["results"]
    assert row["each"][0]["lost_in"] == stage
    assert row["lost_in"] == ({stage: 1} if stage else {})


def test_guesses_count_as_not_found_until_the_line_comes_down_to_them(cli, make_run):
    run = make_run(
        "a",
        (OAKES, {"answer": "Oakes", "confidence": 1.0}),
        (OAKES, {"answer": "Tapin", "confidence": 0.8}),
        (OAKES, guess("Oakes", 0.4)),
        (UNANSWERABLE, guess("Tapin", 0.2)),
        (OAKES, {}),
    )
    (row,) = cli("report", run, "--json").json["results"]
    lines = {at["line"]: (at["correct"], at["wrong"], at["not_found"]) for at in row["lines"]}
    assert lines[0.5] == (row["correct"], row["wrong"], row["not_found"]) == (2, 1, 2)
    assert (lines[0], lines[0.4], lines[0.9]) == ((2, 2, 1), (3, 1, 1), (2, 0, 3))
    top = {"low": 0.8, "high": 1, "candidates": 2, "confidence": 0.9, "right": 0.5}
    assert row["calibration"][-1] == top
    assert row["brier"] == pytest.approx((0 + 0.64 + 0.36 + 0.04) / 4)
    plot = ElementTree.parse(run / "right-against-wrong.svg")
    assert len(plot.find("{*}polyline").get("points").split()) == len(lines)


def test_sets_are_pooled_only_with_runs_made_the_same_way_on_other_questions(cli, make_run):
    def right(fresh, **question):
        usage = Usage(tokens_read=fresh + 50, tokens_cached=50)
        return OAKES | question, {"answer": "Oakes", "usage": usage}

    runs = [
        make_run("a", right(100, id="same", kind="list"), right(200)),
        make_run("b", (OAKES, {"answer": "Tapin"})),
        make_run("a-again", right(100, id="same")),
        make_run("c", right(100), strategy="plain"),
    ]
    report = cli("report", *runs, "--json").json
    (pool,) = report["pooled"]
    names = ("suites", "answers", "correct", "wrong", "median_fresh_tokens")
    assert [pool[name] for name in names] == [["a", "b"], 3, 2, 1, 100]
    assert pool["kinds"]["list"]["correct"] == 1


def test_a_report_names_the_step_at_which_two_runs_part(cli, make_run):
    def pairs(*results):
        return [(OAKES | {"id": f"q{n}"}, result) for n, result in enumerate(results)]

    good = {"answer": "Oakes", "steps": (SHOWN, SAID)}
    other_passage = {"steps": (replace(SHOWN, text="Tapin cooked."), SAID)}
    changed = pairs(good, other_passage, {"steps": (SHOWN,)}, {"steps": (SHOWN, SAID)})
    runs = make_run("a", *pairs(*[good] * 4)), make_run("b", *changed)
    partings = cli("report", *runs, "--json").json["partings"]
    assert [(each["id"], each["step"], each["at"]) for each in partings] == [
        ("q1", 1, "tool grep"),
        ("q2", 2, "model reply / the end"),
        ("q3", None, "none"),
    ]
    assert "correct → not found" in cli("report", *runs).stdout


def test_each_shows_what_was_said_and_wanted_as_plain_text(cli, make_run):
    run = make_run("a", (OAKES, {"answer": "Tap\x1b[2Jin", "steps": (SHOWN, WEIGHED)}))
    shown = cli("report", run, "--each").stdout
    assert "\x1b" not in shown
    for line in ("✗ 1 Secret 1?", "lost in weighing", "wanted   Oakes", "weighed  Oakes  (0.20)"):
        assert line in shown
