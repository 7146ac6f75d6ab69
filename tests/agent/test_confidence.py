"""The three outcomes, and which way each signal moves the shipped confidence."""

import pytest

from grep_agent import AgentError


def test_a_denied_answer_is_only_a_guess_and_keeps_its_passage(leading):
    answer = leading(read="Brest [1]", look="No")
    assert (answer.status, answer.answer, answer.guess.answer) == ("not_found", None, "Brest")
    assert "Brest" in answer.guess.citations[0].quote


def test_the_line_can_be_moved(leading):
    assert leading(read="Brest [1]", look="No", min_confidence=0).answer == "Brest"
    assert leading(read="Whitlock [1]", min_confidence=1).guess.answer == "Whitlock"
    with pytest.raises(AgentError, match="from 0 to 1"):
        leading(min_confidence=50)


def test_what_no_passage_states_is_not_even_a_guess(leading):
    answer = leading(read="Farragut [1]", min_confidence=0)
    assert (answer.stop, answer.answer, answer.guess) == ("unsupported", None, None)


@pytest.mark.parametrize("look", ["Well, perhaps", (400, {"error": "gone"})])
def test_an_unreadable_second_look_is_a_missing_signal(leading, look):
    assert leading(read="Whitlock [1]", look=look).answer == "Whitlock"


def test_doubt_in_the_probabilities_lowers_the_confidence(leading, with_odds):
    firm, yes = with_odds("Whitlock [1]", Whit=0.99), with_odds("Yes", Yes=0.99, No=0.01)
    sure = leading(read=firm, look=yes).confidence
    assert leading(read=with_odds("Whitlock [1]", Whit=0.5, NOT=0.4), look=yes).confidence < sure
    assert leading(read=firm, look=with_odds("Yes", Yes=0.55, No=0.45)).confidence < sure


@pytest.mark.parametrize("stranger", ["in 1579", "Hispaniola", "Gate"])
def test_a_name_or_year_that_the_text_lacks_lowers_the_confidence(leading, stranger):
    sure = leading(read="Whitlock [1]").confidence
    assert leading(f"Who commanded the frigate {stranger}?", read="Whitlock [1]").confidence < sure
