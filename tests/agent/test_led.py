"""Each form of question, with a led model."""

import pytest

PORTS = "Port,Ships,Dues\n" + "".join(f"Port {n},{n},{n * 10}\n" for n in range(1, 201))


def by_word(**replies):
    """The reply of the first word that the task's last question has."""

    def reader(text):
        question = text.rpartition("Question:")[2]
        return next((reply for word, reply in replies.items() if word in question), "NOT FOUND")

    return reader


def test_a_small_model_is_led_and_sees_no_tools(asking, server):
    assert asking("fact", "Whitlock [1]", "Yes", model="tiny-3b").answer == "Whitlock"
    assert ["tools" in request for request in server.requests] == [False] * 3
    assert server.prompt().endswith("Proposed answer: Whitlock")


def test_it_reads_the_best_passages_first_and_more_only_if_it_must(leading, texts):
    for number in range(12):
        (texts / f"log{number}.txt").write_text(f"Somebody commanded the frigate on day {number}.")
    answer = leading(read="Pas trouvé dans les passages.")
    assert (answer.stop, len(answer.nearest)) == ("declined", 3)
    assert [text.count("Passage ") for text in leading.given["read"]] == [3, 3]


def test_a_refused_answer_gets_another_try_at_the_same_passages(leading):
    assert leading(read=["Whitlock (Farragut) [1]", "Whitlock [1]"]).answer == "Whitlock"


def test_a_copied_passage_is_asked_for_again_in_brief(leading):
    copied = "The frigate left Brest in May. Captain Whitlock commanded the frigate. " * 3
    assert leading(read=[copied, "Whitlock [1]"]).answer == "Whitlock"
    assert "five words" in leading.given["read"][1]


def test_a_brief_answer_is_kept_when_the_model_runs_on_after_its_citation(leading):
    run_on = " The frigate left Brest in May. Captain Whitlock commanded the frigate." * 3
    assert leading(read=f"Whitlock [1].{run_on}").answer == "Whitlock"
    assert len(leading.given["read"]) == 1


@pytest.mark.parametrize(
    "plan",
    ["", "poem", "open", "then: Who is Nemo? | Where was # born?", "both: Who?", "inventory: x"],
)
def test_a_plan_that_is_unreadable_or_strays_gives_way_to_a_lookup(leading, plan):
    assert leading(plan=plan or "?", read="Whitlock [1]").answer == "Whitlock"


@pytest.mark.parametrize("said", ["class A", "Class I frigate", "class A, the frigate"])
def test_an_answer_that_adds_one_letter_to_the_question_is_no_echo(leading, texts, said):
    (texts / "voyage.txt").write_text("The frigate is of class A, which was once class I.")
    assert leading("What class is the frigate?", read=f"{said} [1]").answer == said


def test_a_foreign_question_is_translated_for_the_search(leading, texts):
    (texts / "voyage.txt").unlink()
    (texts / "jardin.txt").write_text(
        "Elle est dans le parc avec les roses que son frère a pour nous. "
        "Le jardinier planta quatre-vingt-trois rosiers."
    )
    answer = leading(
        "How many shrubs did the gardener put in?",
        translation="Combien de rosiers le jardinier planta-t-il ?",
        read="quatre-vingt-trois [1]",
    )
    assert answer.answer == "quatre-vingt-trois"


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [("Yes", "Yes. The cook was called Tapin."), ("Unknown", None)],
)
def test_yes_or_no_comes_with_the_words_that_decide_it(leading, verdict, expected):
    read = "The cook was called Tapin [1]."
    answer = leading("Was the cook called Tapin?", plan="yes-no", decide=read, verdict=verdict)
    assert answer.answer == expected


@pytest.mark.parametrize(("no", "expected"), [(0.35, "No."), (0.2, None)])
def test_a_verdict_of_unknown_counts_if_it_clearly_leans_one_way(leading, with_odds, no, expected):
    answer = leading(
        "Was the cook called Whitlock?",
        plan="yes-no",
        decide="The cook was called Tapin [1].",
        verdict=with_odds("Unknown", Unknown=0.6, No=no, Yes=0.05),
        min_confidence=0,
    )
    assert (answer.answer and answer.answer.split()[0]) == expected


@pytest.mark.parametrize(("yes", "task"), [(0.3, "decide"), (0.1, "read")])
def test_a_plan_that_wavers_towards_yes_or_no_is_taken_for_it(leading, with_odds, yes, task):
    leading("Was the cook called Tapin?", plan=with_odds("fact", fact=0.6, yes=yes))
    assert [name for name in ("decide", "read") if leading.given[name]] == [task]


@pytest.mark.parametrize(("share", "is_asked_for"), [(0.9, True), (0.6, False)])
def test_a_formula_is_asked_for_only_if_the_plan_is_firm(leading, with_odds, share, is_asked_for):
    leading(plan=with_odds("formula", formula=share))
    assert ("a formula" in leading.given["read"][0]) == is_asked_for


def test_a_list_keeps_its_items_and_their_order(leading, texts):
    (texts / "kit.md").write_text("# Kit\n\nA sailor carries:\n\n1. a knife\n2. a rope\n3. a lamp")
    answer = leading("What does a sailor carry?", plan="list", read="a knife, a rope, a lamp [1]")
    assert answer.answer == "a knife, a rope, a lamp"
    assert all(word in str(answer.citations) for word in ("knife", "rope", "lamp"))


def test_code_works_out_a_formula_and_ignores_the_models_result(leading, texts):
    (texts / "dues.txt").write_text("Harbour dues were 1,250 in 1901 and 980 in 1900.")
    question = "By how much did the harbour dues rise?"
    answer = leading(question, plan="formula", read="= 1250 - 980 = 300 [1]")
    assert (answer.answer, answer.calculation) == ("270", "1250 - 980 = 270")
    assert leading(question, plan="formula", read="= 1250 - 900 [1]").answer is None


def test_a_query_counts_every_row_and_cites_those_that_it_used(leading, texts):
    (texts / "ports.csv").write_text(PORTS)
    query = "SELECT COUNT(*) FROM t WHERE Ships > 197"
    answer = leading("How many ports have over 197 ships?", plan="count", query=query)
    assert (answer.answer, answer.calculation) == ("3", query)
    assert [citation.line for citation in answer.citations] == [199, 200, 201]
    assert "3 of the table's 200 rows" in answer.note


@pytest.mark.parametrize("query", ["SELECT 42", "SELECT name FROM sqlite_master", "DROP TABLE t"])
def test_a_query_that_does_not_read_its_table_answers_nothing(leading, texts, query):
    (texts / "ports.csv").write_text(PORTS)
    assert leading("How many ports have ships?", plan="count", query=query).answer is None


def test_a_list_is_read_to_its_end(leading, texts):
    items = (f"- Flag {n}: {'it is hoisted on the mast and left there. ' * 7}" for n in "ABCD")
    (texts / "flags.md").write_text("These signals are allowed:\n\n" + "\n".join(items))
    leading("Which signals are allowed?")
    assert "Flag D" in leading.given["read"][0]


@pytest.mark.parametrize("plan", ["fact", "count"])
def test_a_legend_leads_to_its_table_and_is_not_queried_itself(leading, texts, plan):
    (texts / "ports.csv").write_text(PORTS)
    legend = "Port | The harbour\nShips | Vessels moored in a year\nDues | Fees paid"
    (texts / "README.md").write_text(f"Header | Meaning\n---|---\n{legend}")
    query = "SELECT SUM(Ships) FROM t"
    answer = leading("How many vessels moored in a year?", plan=plan, query=query)
    assert (answer.calculation, len(leading.given["query"])) == (query, 1)


@pytest.mark.parametrize(("where", "expected"), [("Port = 'Brest'", "40"), ("Sea = 'North'", "1")])
def test_a_count_of_one_named_row_gives_way_to_reading_it(leading, texts, where, expected):
    rows = "Brest,Atlantic,40\nLeith,North,9\nVigo,Atlantic,7"
    (texts / "ports.csv").write_text(f"Port,Sea,Ships\n{rows}")
    query = f"SELECT COUNT(*) FROM t WHERE {where}"
    answer = leading("How many ships has that port?", plan="count", query=query, read="40 [1]")
    assert answer.answer == expected


def test_one_fact_leads_to_another_and_both_are_cited(leading, texts):
    (texts / "lives.txt").write_text("Whitlock was born in Dover.")
    answer = leading(
        "Where was the commander of the frigate born?",
        plan="then: Who commanded the frigate? | Where was # born?",
        read=by_word(commanded="Whitlock [1]", born="Dover [1]"),
    )
    assert answer.answer == "Dover"
    assert {citation.file for citation in answer.citations} == {"voyage.txt", "lives.txt"}
    assert "Where was Whitlock born?" in [step.summary for step in answer.steps]


def test_the_second_half_of_a_double_question_may_use_the_first_answer(leading, texts):
    (texts / "lives.txt").write_text("Whitlock was born in Dover.")
    answer = leading(
        "Who commanded the frigate, and where was he born?",
        plan="both: Who commanded the frigate? | Where was # born?",
        read=by_word(commanded="Whitlock [1]", Whitlock="Dover [1]"),
    )
    assert answer.answer == "Whitlock; Dover"


@pytest.mark.parametrize(
    ("rewriting", "step"),
    [
        ("Where was Whitlock born?", "Where was Whitlock born?"),
        ("Where was Nemo born?", "Where was he born?"),
        ("Where was born?", "Where was he born? (Whitlock)"),
    ],
)
def test_a_step_with_a_pronoun_gets_its_subject_from_the_step_before(leading, rewriting, step):
    answer = leading(
        "Who commanded the frigate, and where was he born?",
        plan="both: Who commanded the frigate? | Where was he born?",
        follow_up=rewriting,
        read=by_word(commanded="Whitlock [1]", born="NOT FOUND"),
    )
    assert [each.summary for each in answer.steps if each.name == "step"][1:] == [step]


@pytest.mark.parametrize(
    ("cook", "status"), [("Tapin [1]", "answered"), ("NOT FOUND", "not_found")]
)
def test_half_of_a_double_question_is_only_a_guess(leading, cook, status):
    answer = leading(
        "Who commanded the frigate, and who was the cook?",
        plan="both: Who commanded the frigate? | Who was the cook?",
        read=by_word(commanded="Whitlock [1]", cook=cook),
    )
    assert answer.status == status
    assert (answer.answer or answer.guess.answer).startswith("Whitlock")


def test_another_works_answer_is_shown_apart(leading, texts):
    (texts / "sequel.txt").write_text("Captain Oakes commanded the frigate.")

    def reader(text):
        return "Whitlock" if "Whitlock" in text else "Oakes"

    answer = leading(read=reader)
    claims = {(c.answer, c.citations[0].file) for c in (answer, answer.rival)}
    assert claims == {("Whitlock", "voyage.txt"), ("Oakes", "sequel.txt")}
    named = leading("In Voyage, who commanded the frigate?", read=reader)
    assert (named.answer, named.rival) == ("Whitlock", None)
    assert "Oakes" not in leading.given["read"][0]


def test_a_fault_while_seeking_a_rival_keeps_the_answer(leading, texts):
    (texts / "sequel.txt").write_text("Captain Oakes commanded the frigate.")
    answer = leading(read=["Whitlock", (400, {"error": "gone"})])
    assert (answer.answer, answer.rival, answer.steps[-1].name) == ("Whitlock", None, "rival")


@pytest.mark.parametrize(
    ("question", "plan", "expected"),
    [
        ("How many books are there?", "inventory: count", "2"),
        ("Which books are in the library?", "inventory: titles", "jardin; voyage"),
        ("Which novels mention Brest?", "mentions: Brest", "voyage"),
        ("How many chapters does Voyage have?", "inventory: chapters", "2"),
        ("How many cookery books does the old cook own?", "inventory: count", None),
    ],
)
def test_code_answers_questions_about_the_library(leading, question, plan, expected):
    assert leading(question, plan=plan).answer == expected


def test_a_summary_loses_what_no_passage_states_and_says_how_much_was_read(leading):
    reply = "They sail from Toulon [1]. They anchor off Salvora [2]."
    answer = leading("What is Voyage about?", plan="about: Voyage", summary=reply)
    assert answer.answer == "They anchor off Salvora."
    assert "% of voyage" in answer.note


def test_a_summary_of_a_chapter_reads_that_chapter_alone(leading):
    answer = leading(
        "Summarise the second chapter of Voyage",
        plan="about: the second chapter of Voyage",
        summary="They anchor off Salvora [1].",
    )
    assert (answer.answer, answer.citations[0].chapter) == ("They anchor off Salvora", 2)
    assert "Brest" not in leading.given["summary"][0]


def test_the_best_passage_stands_next_to_the_question(leading, texts):
    (texts / "log.txt").write_text("A frigate passed.")
    leading()
    assert leading.given["read"][0].index("passed") < leading.given["read"][0].index("Whitlock")


def test_a_work_that_the_best_passage_names_is_read_with_it(leading, texts):
    (texts / "life.md").write_text("# Whitlock (sailor)\n\nHe was born in Dover.")
    for number in range(6):
        (texts / f"log{number}.txt").write_text(f"The frigate left, day {number}. A calf was born.")
    question = "Where was the captain who commanded the frigate that left Brest born?"
    answer = leading(question, read="Dover [1]")
    assert len(leading.given["read"]) == 1
    assert {citation.file for citation in answer.citations} == {"life.md", "voyage.txt"}


def test_a_small_table_is_read_whole_and_as_a_grid(leading, texts):
    (texts / "pay.md").write_text("# Pay\n\n| Rank | Wage |\n|-|-|\n| Mate | 40 |\n| Boy | 9 |")
    leading("What is the wage for each rank?")
    assert "Rank | Wage\nMate | 40\nBoy | 9" in leading.given["read"][0]


def test_the_prose_beside_a_small_table_is_read_with_it(leading, texts):
    prose = ["The boy's wage goes to his mother.", "Wages stand below."]
    table = "| Rank | Wage |\n|-|-|\n| Mate | 40 |\n| Boy | 9 |"
    (texts / "pay.md").write_text("\n\n".join(["# Pay", *prose, table]))
    answer = leading("Who gets the boy's wage?", read="his mother [1]")
    assert answer.answer == "his mother"
    assert leading.given["read"][0].count("Mate | 40") == 1


def test_a_list_is_read_to_the_end_of_its_paragraph(leading, texts):
    items = " ".join(f"Next comes bundle number {n}, tied up with tarred twine." for n in range(16))
    (texts / "kit.txt").write_text(f"A sailor carries these things. {items} Last is a lamp.")
    leading("What things does a sailor carry?", plan="list")
    assert "Last is a lamp." in leading.given["read"][0]


def test_the_largest_number_comes_with_its_row(leading, texts):
    (texts / "ports.csv").write_text(PORTS)
    answer = leading("Which port has most ships?", plan="count", query="SELECT MAX(Ships) FROM t")
    assert answer.answer == "200 (Port 200)"


def test_a_few_rows_do_not_overrule_a_query(leading, texts):
    (texts / "ports.csv").write_text(PORTS)
    query = "SELECT Port FROM t ORDER BY Dues DESC LIMIT 1"
    leading("Which port has the highest dues?", plan="count", query=query, min_confidence=1)
    assert "Dues: " not in "".join(leading.given["read"])


def test_a_verdict_that_echoes_the_question_gets_the_quotation_as_its_reason(leading):
    question = "Was the cook called Tapin?"
    answer = leading(question, plan="yes-no", decide=f"{question} [1]", verdict="Yes")
    assert answer.answer.startswith("Yes. The cook was called Tapin.")


def test_a_search_with_no_hit_is_made_again_in_other_words(leading, texts):
    (texts / "jardin.txt").unlink()
    answer = leading("Who was the skipper?", rewording="captain, commanded", read="Whitlock [1]")
    assert answer.answer == "Whitlock"


def test_citations_joined_by_a_word_leave_nothing_behind(leading):
    assert leading(read="Captain Whitlock [1] and [2].").answer == "Captain Whitlock"


def test_a_summary_may_be_in_the_models_own_words(leading, with_odds):
    reply = with_odds("It tells of a frigate, her crew and a mishap at sea [1].", It=0.4)
    assert leading("What is Voyage about?", plan="about: Voyage", summary=reply).answer


def test_with_no_hit_a_question_stays_in_a_language_that_some_work_has(leading):
    leading("Who was in the band?")
    assert leading.given["translation"] == []
