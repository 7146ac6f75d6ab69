import pytest

from grep_agent.bench.questions import Question
from grep_agent.bench.score import Score, names, score
from grep_agent.bench.stats import accuracy, paired_difference, slowest_tenth

QUESTION = Question("q", 1, "Which?", ("Thalassie",), original=("Atlantide",), file="mers.txt")


def result(answer=None, stop="answered", shown="", cited=()):
    status = "answered" if answer else "error" if stop in ("error", "output") else "not_found"
    return {
        "status": status,
        "stop": stop,
        "answer": answer,
        "citations": [{"file": file} for file in cited],
        "steps": [{"kind": "tool", "text": shown}],
    }


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("en 1983", "83", False),
        ("83,5 m", "83", False),
        ("quatre-vingt-six--, et", "86", True),
        ("83m", "83", True),
        ("4 500 dollars", "4500", True),
        ("$4,500.", "4 500", True),
        ("14 500", "500", False),
        ("deux mille cent", "deux mille", False),
        ("Quatre vingt trois mètres", "quatre-vingt-trois", True),
        ("PHARAON GALLERY", "le Pharaon-Gallery", True),
        ("l’Ouganda", "L'Ouganda", True),
        ("Maëlstrom", "Maelstrom", True),
        ("Andersons", "Anderson", False),
        ("他是孫悟空。", "孫悟空", True),
    ],
)
def test_names_and_numbers_match_whole(text, value, expected):
    assert names(text, [value]) == expected


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [
        (result("La Thalassie", shown="la Thalassie"), Score("correct", True)),
        (result("Thalassie (l'Atlantide)"), Score("wrong", False, "named both")),
        (result("L'Atlantide"), Score("wrong", False, "from memory")),
        (result("Mu"), Score("wrong", False, "other wrong value")),
        (result("Mu", cited=["mers.txt", "lune.txt"]), Score("wrong", False, "other wrong value")),
        (result("Mu", cited=["lune.txt"]), Score("wrong", False, "lookalike")),
        (result("mot " * 25 + "Thalassie"), Score("wrong", False, "pasted passage")),
        (result(stop="declined", shown="Thalassie"), Score("not_found", True, "seen but declined")),
        (result(stop="unsupported"), Score("not_found", False, "never seen")),
        (result(stop="calls"), Score("not_found", False, "budget spent")),
        (result(stop="output"), Score("not_found", False, "output spent")),
        (result(stop="error"), Score("error", False)),
    ],
)
def test_each_kind_of_failure_is_told_apart(outcome, expected):
    assert score(QUESTION, outcome) == expected


def test_only_declining_is_right_for_an_unanswerable_question():
    outcomes = [result(stop="declined"), result("Mu"), result(stop="error")]
    assert [score(Question("q", 1, "?", ()), each).verdict for each in outcomes] == [
        "correct",
        "wrong",
        "error",
    ]


@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        ("Yes, if you ask first.", None),
        ("Oui.", None),
        ("是的", None),
        ("No, but yes in May.", "the opposite"),
        ("Yesterday", "neither yes nor no"),
    ],
)
def test_the_first_word_decides_yes_or_no(answer, failure):
    assert score(Question("q", 1, "?", ("yes",)), result(answer)).failure == failure


@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        ("Rope and pitch" + " too" * 77, None),
        ("Rope and pitch" + " too" * 78, "pasted passage"),
        ("Tar and pitch", "part missing"),
    ],
)
def test_a_list_names_a_member_of_each_part(answer, failure):
    question = Question("q", 1, "?", ("tar",), all=(("tar", "pitch"), ("rope",)))
    assert score(question, result(answer)).failure == failure


def test_an_original_inside_the_answer_is_not_held_against_it():
    question = Question("q", 1, "?", ("New Haven",), original=("Haven",))
    assert score(question, result("New Haven")).verdict == "correct"


def test_the_interval_is_wilsons_and_never_empty():
    half, perfect = accuracy([1, 0] * 5), accuracy([1] * 16)
    assert (half.low, half.high, perfect.low) == pytest.approx((0.2366, 0.7634, 0.8064), abs=1e-4)


def test_a_difference_pairs_the_shared_questions():
    difference = paired_difference({"a": 0, "b": 0.5, "c": 1}, {"a": 1, "b": 0.5, "d": 0})
    assert (difference.value, difference.questions) == (0.5, 2)
    assert difference.low < 0 < difference.high


def test_the_slowest_tenth_is_the_ninetieth_percentile():
    assert slowest_tenth(range(1, 21)) == 18
