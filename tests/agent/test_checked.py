import math

import pytest

SMALL = {"model": "tiny-3b"}
REWARD = "What reward was promised to the lookout?"


def unsure(text, **odds):
    rivals = [{"token": token, "logprob": math.log(share)} for token, share in odds.items()]
    return {
        "message": {"content": text},
        "logprobs": {"content": [{"token": text, "top_logprobs": rivals}]},
    }


def test_it_opens_with_a_ranked_grep_and_quotes_the_file(asking, server):
    answer = asking("Captain Whitlock [1].")
    assert "Whitlock" in server.prompt(0)
    (citation,) = answer.citations
    assert (answer.answer, citation.file, citation.chapter, citation.paragraph, citation.line) == (
        "Captain Whitlock",
        "voyage.txt",
        1,
        1,
        3,
    )
    assert (
        citation.quote == "The frigate left Brest in May. Captain Whitlock commanded the frigate."
    )


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("Who commanded the frigate?", "Farragut [1]"),
        ("Who commanded the frigate?", "farragut [1]"),
        ("Who commanded the frigate?", "Whitlock (Farragut) [1]"),
        ("Who commanded the frigate?", "Whitlock [Farragut] [1]"),
        ("Who commanded the frigate?", "Whitlock-Farragut [1]"),
        ("Who commanded the frigate?", "Whit [1]"),
        (
            "Who commanded the frigate?",
            "Farragut commanded after leaving Brest one fine morning in May [1]",
        ),
        ("Who commanded the frigate?", "Whitlock, in 1867 [1]"),
        ("Who commanded the frigate?", "The frigate [1]"),
        ("Who commanded the frigate?", "[1]"),
        (REWARD, "2,000 dollars [1]"),
        (REWARD, "four thousand dollars [1]"),
        (REWARD, "500 dollars [1]"),
        ("When had the cook sailed?", "83 [1]"),
    ],
)
def test_what_no_passage_states_is_never_the_answer(asking, question, reply):
    answer = asking(reply, question=question)
    assert (answer.status, answer.stop, answer.answer) == ("not_found", "unsupported", None)


@pytest.mark.parametrize(
    ("question", "reply", "expected", "quoted"),
    [
        (REWARD, "4,500 dollars [1]", "4,500 dollars", "four thousand five hundred"),
        ("Combien de rosiers planta le jardinier ?", "83 [1]", "83", "quatre-vingt-trois"),
        ("Who commanded the frigate?", "**Whitlock** (Passage 7)", "Whitlock", "Whitlock"),
        ("Who commanded the frigate?", "Answer: it was Whitlock", "it was Whitlock", "Whitlock"),
        ("Who is the cook?", '```json\n{"answer": "Tapin", "ids": [1]}\n```', "Tapin", "Tapin"),
        ("Was the cook called Tapin?", "Yes [1]", "Yes", "Tapin"),
        ("Did the frigate leave in May or June?", "May [1]", "May", "in May"),
        (
            "Why did they anchor?",
            "Because the mast had split. [1]",
            "Because the mast had split.",
            "mast",
        ),
    ],
)
def test_what_a_passage_states_is_the_answer(asking, question, reply, expected, quoted):
    answer = asking(reply, question=question)
    assert answer.answer == expected
    assert quoted in answer.citations[0].quote


def test_a_refused_answer_gets_another_try(asking, server):
    assert asking("Farragut [1]", "Whitlock [1]").answer == "Whitlock"
    assert "no passage has Farragut" in server.prompt()


def test_a_small_model_gets_another_try_at_the_same_passages(asking):
    assert asking("Whitlock (Farragut) [1]", "Whitlock [1]", "Yes", **SMALL).answer == "Whitlock"


def test_each_sentence_has_its_own_citation(asking):
    reply = "The frigate left Brest [1]. Then its mast had split [2]."
    answer = asking(reply, question="Why did the frigate anchor off the island?")
    assert [(c.supports, c.chapter) for c in answer.citations] == [
        ("The frigate left Brest.", 1),
        ("Then its mast had split.", 2),
    ]


def test_a_search_with_no_hit_is_relaxed(asking, server):
    assert asking(("grep", {"pattern": "name of the ship's cook"}), "Tapin").answer == "Tapin"
    assert "closest" in server.prompt()


def test_totals_come_from_the_tools(asking):
    question = "How many books are there?"
    assert asking(("list_works", {}), "There are two books.", question=question).answer
    assert asking(("list_works", {}), "There are 7 books.", question=question).answer is None


def test_a_small_model_reads_without_tools_and_then_looks_again(asking, server):
    assert asking("Whitlock [1]", "Yes", **SMALL).answer == "Whitlock"
    assert ["tools" in request for request in server.requests] == [False, False]
    assert server.prompt().endswith("Proposed answer: Whitlock")


@pytest.mark.parametrize(
    ("question", "replies"),
    [
        ("Who commanded the frigate?", ["Brest [1]", "No"]),
        ("Who commanded the frigate?", ["Brest [1] or Whitlock [1]", "Yes"]),
        ("Who commanded the frigate?", ["Brest [1]", unsure("Yes", Yes=0.55, No=0.45)]),
        ("Who commanded the frigate?", [unsure("Brest [1]", Br=0.5, NOT=0.4), "Yes"]),
        (
            "Who commanded the frigate?",
            [unsure("Brest [1]", Br=0.2), unsure("Yes", Yes=0.95, No=0.05)],
        ),
        ("Who commanded the frigate in 1579?", ["Whitlock [1]", "Yes"]),
        ("Who commanded the frigate Hispaniola?", ["Whitlock [1]", "Yes"]),
    ],
)
def test_a_small_models_doubtful_answer_is_withheld(asking, question, replies):
    assert asking(*replies, question=question, **SMALL).status == "not_found"


@pytest.mark.parametrize(("confidence", "status"), [(0.95, "answered"), (0.5, "not_found")])
def test_the_same_yes_is_enough_only_for_a_confident_answer(asking, confidence, status):
    replies = [unsure("Whitlock [1]", Whit=confidence), unsure("Yes", Yes=0.9, No=0.1)]
    assert asking(*replies, **SMALL).status == status


@pytest.mark.parametrize(("declined", "status"), [(0, "answered"), (1, "not_found")])
def test_an_explanation_from_later_passages_needs_a_firmer_yes(asking, texts, declined, status):
    for number in range(4):
        (texts / f"log{number}.txt").write_text("They anchor, because the mast had split.")
    replies = ["The mast had split [1].", unsure("Yes", Yes=0.85, No=0.15), "NOT FOUND"]
    question = "Why did they anchor?"
    answer = asking(*["NOT FOUND"] * declined, *replies, question=question, **SMALL)
    assert answer.status == status


def test_a_small_model_reads_the_best_passages_first_and_more_only_if_it_must(
    asking, server, texts
):
    for number in range(12):
        (texts / f"log{number}.txt").write_text(f"Somebody commanded the frigate on day {number}.")
    assert asking("Pas trouvé dans les passages.", **SMALL).stop == "declined"
    shown = [request["messages"][-1]["content"].count("Passage ") for request in server.requests]
    assert shown == [2, 2, 4]


def test_a_small_models_answer_is_completed_from_its_quotation(asking):
    answer = asking("1983 [1]", "Yes", question="When had the cook sailed?", **SMALL)
    assert answer.answer == answer.citations[0].supports == "in 1983"


def test_a_fault_while_seeking_a_rival_keeps_the_answer(asking, texts):
    (texts / "sequel.txt").write_text("Captain Oakes commanded the frigate.")
    answer = asking("Whitlock", "Yes", (400, {"error": "gone"}), **SMALL)
    assert (answer.answer, answer.rival, answer.steps[-1].name) == ("Whitlock", None, "rival")


def test_a_name_that_is_only_inside_other_words_is_declined_unread(asking, server):
    answer = asking("Whitlock [1]", "Yes", question="Who commanded the frigate Gate?", **SMALL)
    assert (answer.status, server.requests) == ("not_found", [])


def test_a_neighbour_that_was_not_read_can_say_whom_a_passage_is_about(asking, server, texts):
    filler = "The tide rose and fell again. " * 25
    (texts / "voyage.txt").write_text(
        f"This wreck was formerly called the Petrel.\n\n{filler}\n\n"
        f"A wreck is formerly called a ship.\n\n{filler}\n\nWe saluted the Avenger."
    )

    def reader(request):
        text = request["messages"][-1]["content"]
        return "Petrel" if "Proposed" not in text else "Yes" if "saluted" in text else "No"

    answer = asking(reader, question="What was the wreck, the Avenger, formerly called?", **SMALL)
    assert "saluted" not in server.prompt(0)
    assert "Petrel" in answer.citations[0].quote
    assert "Avenger" in answer.citations[1].quote


def test_hesitation_is_forgiven_where_the_passage_echoes_the_question(asking):
    replies = [unsure("Whitlock [1]", Whit=0.5), unsure("Yes", Yes=0.9, No=0.1)]
    question = "Which captain commanded the frigate that left Brest?"
    assert asking(*replies, question=question, **SMALL).answer == "Whitlock"


def test_a_small_model_that_copies_a_passage_is_asked_to_be_brief(asking, server):
    copied = "The frigate left Brest in May. Captain Whitlock commanded the frigate. " * 3
    assert asking(copied, "Whitlock [1]", "Yes", **SMALL).answer == "Whitlock"
    assert "five words" in server.prompt(1)


def test_a_foreign_question_is_translated_for_the_search(asking, server, texts):
    (texts / "voyage.txt").unlink()
    (texts / "jardin.txt").write_text(
        "Elle est dans le parc avec les roses que son frère a pour nous. "
        "Le jardinier planta quatre-vingt-trois rosiers."
    )
    replies = ["Combien de rosiers le jardinier planta-t-il ?", "quatre-vingt-trois [1]", "Yes"]
    answer = asking(*replies, question="How many shrubs did the gardener put in?", **SMALL)
    assert "into French" in server.prompt(0)
    assert answer.answer == "83"


def test_another_works_answer_is_shown_apart(asking, texts):
    (texts / "sequel.txt").write_text("Captain Oakes commanded the frigate.")

    def reader(request):
        text = request["messages"][-1]["content"]
        return "Yes" if "Proposed" in text else "Whitlock" if "Whitlock" in text else "Oakes"

    answer = asking(reader, **SMALL)
    claims = {(c.answer, c.citations[0].file) for c in (answer, answer.rival)}
    assert claims == {("Whitlock", "voyage.txt"), ("Oakes", "sequel.txt")}
    named = asking(reader, question="In Voyage, who commanded the frigate?", **SMALL)
    assert (named.answer, named.rival) == ("Whitlock", None)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many books are there?", "2"),
        ("Combien de romans y a-t-il dans la bibliothèque ?", "2"),
        ("Which books are in the library?", "jardin; voyage"),
        ("Which novels mention Brest?", "voyage"),
        ("Quels livres parlent du lac ?", "jardin"),
        ("How many chapters does Voyage have?", "2"),
        ("How many books does the cook own?", None),
    ],
)
def test_questions_about_the_library_are_answered_from_the_tools(asking, question, expected):
    assert asking("NOT FOUND", question=question, **SMALL).answer == expected


def test_a_short_work_is_summarised_whole_less_any_unsupported_sentence(asking):
    reply = "They sail from Toulon [1]. They anchor off Salvora [2]."
    answer = asking(reply, question="What is Voyage about?", **SMALL)
    assert answer.answer == "They anchor off Salvora."


def test_a_summary_reads_that_chapter_alone(asking, server):
    question = "Summarise the second chapter of Voyage"
    answer = asking("They anchor off Salvora [1].", question=question, **SMALL)
    assert (answer.answer, answer.citations[0].chapter) == ("They anchor off Salvora.", 2)
    assert "Brest" not in server.prompt()
