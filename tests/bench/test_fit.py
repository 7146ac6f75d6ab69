import json
import math
import random

import pytest

from grep_agent.answering import confidence
from grep_agent.bench.logistic import chance, fit_weights
from grep_agent.records import Step

SHIPPED = json.loads(confidence.WEIGHTS_FILE.read_bytes())


def asked(is_right, hop=False, **signals):
    answer = "Oakes" if is_right else "Tapin"
    note = {"answer": answer, "signals": signals, "confidence": 0.5, "fit": "any", "hop": hop}
    return {"answers": ("Oakes",)}, {"answer": answer, "steps": (Step("check", "weigh", "", note),)}


def test_many_examples_give_back_the_weights_that_made_them():
    draw, true = random.Random(0), {"bias": -1.0, "a": 2.0, "b": -3.0}
    signals = [{"a": draw.random(), "b": draw.random()} for _ in range(20_000)]
    examples = [(each, draw.random() < chance(true, each)) for each in signals]
    assert fit_weights(examples, {"bias": 30.0, "b": 30.0}, 0.01) == pytest.approx(true, abs=0.2)


def test_what_the_examples_say_nothing_of_keeps_its_prior():
    assert fit_weights([], {"bias": 1, "a": 2}, 1) == {"bias": 1, "a": 2}
    weights = fit_weights([({}, True)], {"bias": 0, "a": 2}, 1)
    assert weights["a"] == 2
    assert weights["bias"] == pytest.approx(1 / (1 + math.exp(weights["bias"])), abs=1e-3)


def test_the_file_fits_any_signal_with_and_without_odds_and_tells_no_secrets(
    cli, make_run, tmp_path
):
    pairs = [asked(n % 2, novel=n % 2, hesitation=1 - n % 2) for n in range(60)]
    run = make_run("mine", *pairs, asked(True, hop=True), model="/home/me/models/tiny")
    result = cli("fit", run, run, "--out", "w.json", "--line", "0.6")
    assert "Confidence against accuracy" in result.stdout
    text = (tmp_path / "w.json").read_text()
    assert not any(secret in text for secret in ("Secret", "Oakes", "/home", str(tmp_path)))
    stored = json.loads(text)
    odds, plain = stored["fits"]["odds"], stored["fits"]["plain"]
    assert odds["fitted_on"] == {
        "models": ["tiny"],
        "questions": {"mine": 61},
        "unanswerable": 0,
        "candidates": 60,
        "right": 30,
        "shrinkage": 1.0,
    }
    assert (stored["line"], odds["prior"]) == (0.6, SHIPPED["fits"]["odds"]["prior"])
    assert "hesitation" not in plain["weights"]
    scales = confidence.Scales({name: fit["weights"] for name, fit in stored["fits"].items()}, 0.5)
    assert scales.weigh({"novel": 0}) < 0.3 < 0.8 < scales.weigh({"novel": 1})


def test_a_signal_that_only_memorises_its_question_gains_nothing_when_cross_validated(
    cli, make_run
):
    run = make_run("mine", *(asked(n % 2, **{f"is{n}": 10}) for n in range(40)))
    fitted = cli("fit", run, "--json").json
    assert fitted["fits"]["plain"]["weights"]["is1"] > 0 > fitted["fits"]["plain"]["weights"]["is2"]
    assert fitted["cross_validated"]["plain"]["brier"] >= 0.25
    assert fitted["fits"]["odds"] == SHIPPED["fits"]["odds"]


def test_a_replay_and_its_source_count_once(cli, make_run):
    question, result = asked(True, novel=1)
    runs = [make_run(name, (question | {"id": "same"}, result)) for name in "ab"]
    checked = cli("fit", *runs, "--json").json["cross_validated"]["plain"]
    assert checked["lines"][0] == {"line": 0, "correct": 1, "wrong": 0, "not_found": 0}


def test_it_reads_what_the_pipeline_weighs(bench, cli):
    bench("--strategy", "checked", "--out", "a")
    fitted = cli("fit", "a", "--json").json["fits"]["plain"]["fitted_on"]
    assert (fitted["candidates"], fitted["right"], fitted["unanswerable"]) == (1, 1, 1)


def test_with_nothing_weighed_it_says_what_to_run(cli, make_run, tmp_path):
    result = cli("fit", make_run("a", ({"answers": ()}, {})), "--out", "w.json")
    assert (result.returncode, (tmp_path / "w.json").exists()) == (2, False)
    assert "checked strategy" in result.stderr
