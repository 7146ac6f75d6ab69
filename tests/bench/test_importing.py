import json

import pytest

from grep_agent.bench.suite import load_suite
from grep_agent.records import no_progress


def qa(name, *answers, **more):
    given = [{"text": answer, "answer_start": 0} for answer in answers]
    return {"id": name, "question": f"{name}? ", "answers": given, **more}


def article(title, context, *qas):
    return {"title": title, "paragraphs": [{"context": context, "qas": list(qas)}]}


def hop(name, answer, *context):
    facts = [[title, 0] for title, _ in context[1:]]
    fields = {"_id": name, "question": f"{name}?", "answer": answer, "type": "bridge"}
    return fields | {"supporting_facts": facts, "context": context}


@pytest.fixture
def imported(cli, tmp_path):
    def run(document, *arguments, out="set"):
        (tmp_path / "dev.json").write_text(json.dumps(document))
        result = cli("import", "dev.json", "--out", out, "--json", *arguments)
        folder = tmp_path / out
        suite = load_suite(str(folder / "questions.jsonl"), folder / "texts", None, no_progress)
        return result.json, suite, {q.id: (q.kind, q.answers, q.file) for q in suite.questions}

    return run


def test_squad_keeps_what_naming_an_answer_can_score(imported):
    text = "The ferry was built in Leith by two old men who had never seen the sea."
    long = "two old men who had never seen the sea"
    trap = qa("trap", is_impossible=True, plausible_answers=[{"text": "Leith"}])
    qas = qa("where", "Leith", "Leith", long), qa("long", long), qa("broken", "Lei"), trap
    made, suite, questions = imported({"data": [article("Ferry_%28ship%29", text, *qas)]})
    assert (made["questions"], made["left_out"], suite.name) == (2, 2, "set")
    assert questions == {
        "where": ("answerable", ("Leith",), "Ferry (ship).txt"),
        "trap": ("unanswerable", (), "Ferry (ship).txt"),
    }


def test_hotpotqa_pools_its_paragraphs_and_names_the_one_with_the_answer(imported, tmp_path):
    decoy, ferry = ["Decoy", ["Leith again."]], ["Ferry", ["Built by", " Orr."]]
    orr = ["Orr &amp; Sons", ["A yard in Leith."]]
    made, _, questions = imported(
        [hop("a", "Leith", decoy, ferry, orr), hop("b", "no", orr, ferry)]
    )
    assert made["texts"] == 3
    assert questions == {
        "a": ("bridge", ("Leith",), "Orr & Sons.txt"),
        "b": ("yes-no", ("no",), "Ferry.txt"),
    }
    assert (tmp_path / "set/texts/Ferry.txt").read_text() == "Ferry\n\nBuilt by Orr.\n"


def test_any_title_gets_a_file_of_its_own_inside_the_folder(imported):
    titles = ["../up", "/root", ".hack", "AC/DC", "Same", "same", "Same (2)", "", "長" * 300, "a\0"]
    data = [article(title, f"Number {n}.", qa(str(n), str(n))) for n, title in enumerate(titles)]
    _, suite, _ = imported({"data": data})
    assert len({file.casefold() for file in suite.texts}) == len(titles)


def test_a_sample_is_repeatable_and_brings_only_its_texts(imported):
    document = {"data": [article(f"T{n}", "Leith.", qa(str(n), "Leith")) for n in range(30)]}
    first, again, other = (
        imported(document, "--sample", "5", "--seed", seed, out=out)[1]
        for out, seed in zip("abc", "001", strict=True)
    )
    assert first.questions == again.questions != other.questions
    assert len(first.texts) == 5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"data": [', "breaks off at line 1"),
        ('[{"_id": "1", "question": "?", "context": []}]', "lacks 'answer'"),
        ('{"data": 7}', "another shape"),
        ("[]", "No question"),
    ],
)
def test_another_kind_of_file_is_refused_with_the_cause(cli, tmp_path, content, cause):
    (tmp_path / "dev.json").write_text(content)
    assert cause in cli("import", "dev.json", "--out", "set", "--json").json["error"]
    assert not (tmp_path / "set").exists()


def test_nothing_is_written_over(cli, texts, tmp_path):
    (tmp_path / "dev.json").write_text(json.dumps({"data": [article("voyage", "A.", qa("q"))]}))
    assert "already" in cli("import", "dev.json", "--out", ".", "--json").json["error"]
    assert "Whitlock" in (texts / "voyage.txt").read_text()
