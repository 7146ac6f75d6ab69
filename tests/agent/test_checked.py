"""What the check lets through and what it stops, with a free model."""

import pytest

REWARD = "What reward was promised to the lookout?"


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


@pytest.mark.parametrize(
    "reply",
    [
        "Captain Whitlock [1] ch. 1 §1-2",
        "Captain Whitlock.\nReference: [1] voyage | voyage.txt:3, ch. 1 §1",
        "Captain Whitlock commanded the frigate (voyage.txt:3) [1].",
        'Captain Whitlock commanded the frigate, says "voyage.txt" (ch. 1 §1) [1].',
        "Captain Whitlock.\n\nPassage: voyage | voyage.txt:3, ch. 1 §1\nHe commanded it.",
    ],
)
def test_to_say_where_a_passage_stands_is_no_invention(asking, reply):
    answer = asking(reply)
    assert answer.answer.startswith("Captain Whitlock")
    assert "§" not in answer.answer
    assert "Passage" not in answer.answer


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("According to Passage 1, it was Whitlock.", "it was Whitlock"),
        ("It was Whitlock, by passage 1.", "It was Whitlock, by the passage."),
        ("Passage 1 says it was Whitlock.", "The passage says it was Whitlock."),
        ("It was Whitlock, as passage 1 says.", "It was Whitlock, as the passage says."),
        ("Passage 1: Whitlock", "Whitlock"),
        ("Whitlock (Passage 1: voyage.txt:3, ch. 1 §1, table 1 (1 of 56 rows))", "Whitlock"),
    ],
)
def test_a_sentence_that_names_its_passage_stays_a_sentence(asking, reply, expected):
    assert asking(reply).answer == expected


def test_the_folder_of_a_passage_may_be_named(asking, texts):
    (texts / "logs/navy").mkdir(parents=True)
    (texts / "logs/navy/sloop.txt").write_text("Oakes commanded the sloop.")
    reply = 'Oakes commanded the sloop, says "logs/navy" [1].'
    assert asking(reply, question="Who commanded the sloop?").status == "answered"


def test_a_model_that_repeats_a_refused_answer_is_not_asked_again(asking):
    answer = asking("Farragut [1]", "Farragut [1]", "Whitlock [1]")
    assert [step.name for step in answer.steps].count("refused") == 1
    assert answer.answer is None


def test_a_refused_answer_gets_another_try(asking, server):
    assert asking("Farragut [1]", "Whitlock [1]").answer == "Whitlock"
    assert "no passage has Farragut" in server.prompt(1)


def test_each_sentence_has_its_own_citation(asking):
    reply = "The frigate left Brest [2]. Then its mast had split [1]."
    answer = asking(reply, question="Why did the frigate anchor off the island?")
    assert [(c.supports, c.chapter) for c in answer.citations] == [
        ("The frigate left Brest.", 1),
        ("Then its mast had split.", 2),
    ]


def test_a_search_with_no_hit_is_relaxed(asking, server):
    assert asking(("grep", {"pattern": "name of the ship's cook"}), "Tapin").answer == "Tapin"
    assert "closest" in server.prompt(1)


def test_totals_come_from_the_tools(asking):
    question = "How many books are there?"
    assert asking(("list_works", {}), "There are two books.", question=question).answer
    assert asking(("list_works", {}), "There are 7 books.", question=question).answer is None
