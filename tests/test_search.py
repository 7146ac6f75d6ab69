"""Hybrid search, with small real models."""

import os
import shutil

import pytest

import library
from grep_agent import AgentError, search
from grep_agent.errors import DownloadError
from grep_agent.loop import Inquiry
from grep_agent.records import no_progress

pytest.importorskip("onnxruntime")
from grep_agent.search.encoder import Encoder
from grep_agent.search.rerank import open_reranker

MEALS = "Who prepared the meals?"


@pytest.fixture
def opening(model_cache, monkeypatch):
    monkeypatch.setenv("GREP_AGENT_EMBEDDER", "sentence-transformers/all-MiniLM-L6-v2")
    monkeypatch.setenv("GREP_AGENT_RERANKER", "cross-encoder/ms-marco-MiniLM-L6-v2")
    shutil.rmtree(model_cache / "grep-agent/vectors", ignore_errors=True)
    try:
        search.open_search()
    except DownloadError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    return search.open_search


@pytest.fixture
def embedded(monkeypatch):
    """Every passage that goes through the model."""
    texts, embed = [], Encoder.embed
    monkeypatch.setattr(
        Encoder, "embed", lambda self, batch: texts.extend(batch) or embed(self, batch)
    )
    return texts


def test_it_finds_by_meaning_at_a_location_that_read_takes(opening, texts, monkeypatch):
    monkeypatch.setenv("GREP_AGENT_RERANKER", "none")
    assert library.grep(texts, MEALS, ranked=True).total == 0
    hit = opening()(library.Shelf(texts), MEALS, limit=1).hits[0]
    assert "The cook was called Tapin" in hit.snippet
    assert hit.snippet.startswith(
        library.read(texts, hit.work, hit.chapter, hit.paragraph).paragraphs[0].text
    )


def test_the_default_embedder_crosses_languages(opening, texts, monkeypatch):
    monkeypatch.delenv("GREP_AGENT_EMBEDDER")
    monkeypatch.setenv("GREP_AGENT_RERANKER", "none")
    (hit,) = opening()(library.Shelf(texts), "Who grew shrubs?", limit=1).hits
    assert "Le jardinier" in hit.snippet


def test_the_reranker_lifts_the_passage_that_answers(opening, tmp_path):
    (folder := tmp_path / "mill").mkdir()
    (folder / "a.txt").write_text("Nobody asked how tall the tower of Saltby is.")
    (folder / "b.txt").write_text("The tower of Saltby, all of stone, has a height of ninety feet.")
    find, shelf, query = opening(), library.Shelf(folder), "How tall is the tower of Saltby?"
    assert find(shelf, query, limit=1).hits[0].work == "b"
    find.reranker = None
    assert find(shelf, query, limit=1).hits[0].work == "a"


def test_the_reranker_in_numpy_agrees_with_onnx_runtime(opening):
    passages = ["The cook prepared the meals.", "The mast had split.", "Tapin ate his meals alone."]
    in_eight_bits = opening().reranker.judge(MEALS, passages)
    logits = open_reranker(download=True).scores(MEALS, passages)
    assert logits == pytest.approx(in_eight_bits, abs=0.5)
    assert logits[0] > logits[2] > logits[1]


def test_it_keeps_to_the_named_works_and_forgets_a_removed_file(opening, texts):
    find, shelf = opening(), library.Shelf(texts)
    assert {hit.work for hit in find(shelf, MEALS, works=["jardin"], limit=9).hits} == {"jardin"}
    find(shelf, MEALS, limit=9)
    (texts / "voyage.txt").unlink()
    assert {hit.work for hit in find(shelf, MEALS, limit=9).hits} == {"jardin"}


def test_only_what_changed_is_embedded_again(opening, texts, embedded):
    opening().prepare(library.Shelf(texts))
    (texts / "voyage.txt").write_text((texts / "voyage.txt").read_text().replace("Tapin", "Ragot"))
    embedded.clear()
    opening().prepare(library.Shelf(texts))
    assert ["Ragot" in text for text in embedded] == [True]


def test_a_stopped_preparation_goes_on(opening, texts, embedded, monkeypatch):
    def stop(task, done, total):
        if done == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr("grep_agent.search.meaning._SAVED_EVERY", 1)
    with pytest.raises(KeyboardInterrupt):
        opening(stop).prepare(library.Shelf(texts))
    opening().prepare(library.Shelf(texts))
    assert len(embedded) == len(set(embedded)) == 4


def test_damage_to_the_store_costs_time_and_not_results(opening, texts, model_cache, embedded):
    expected = opening()(library.Shelf(texts), MEALS, limit=4)
    (store,) = (model_cache / "grep-agent/vectors").iterdir()
    data = store.read_bytes()
    store.write_bytes(data[:100] + b"junk" + data[104:-50])
    embedded.clear()
    assert opening()(library.Shelf(texts), MEALS, limit=4) == expected
    assert len([text for text in embedded if text != MEALS]) == 2


def test_the_agent_gets_a_search_tool_whose_passages_it_can_cite(opening, asking, server):
    replies = ("search", {"query": "galley"}), "Tapin"
    answer = asking(*replies, question=MEALS, search=True, min_confidence=0)
    assert "search" in [tool["function"]["name"] for tool in server.requests[0]["tools"]]
    assert "Tapin" in answer.citations[0].quote


def test_vectors_are_made_before_the_questions_time_starts(opening, asking, embedded, monkeypatch):
    made, begin = [], Inquiry.__init__

    def beginning(*arguments, **options):
        made.extend(embedded)
        begin(*arguments, **options)

    monkeypatch.setattr(Inquiry, "__init__", beginning)
    asking("Tapin", question=MEALS, search=True)
    assert len(set(made) - {MEALS}) == 4


def test_bytes_that_are_no_text_do_not_stop_a_search(opening, texts):
    (texts / "voyage.txt").rename(texts / os.fsdecode(b"travers\xe9e.txt"))
    hits = opening()(library.Shelf(texts), os.fsdecode(b"the cook\xe9"), limit=1).hits
    assert "Tapin" in hits[0].snippet


@pytest.mark.parametrize(
    ("role", "other", "error"),
    [("EMBEDDER", "RERANKER", "is a reranker"), ("RERANKER", "EMBEDDER", "is no reranker")],
)
def test_a_model_in_the_wrong_role_is_refused_at_once(opening, monkeypatch, role, other, error):
    monkeypatch.setenv(f"GREP_AGENT_{role}", os.environ[f"GREP_AGENT_{other}"])
    with pytest.raises(AgentError, match=error):
        opening()


CHECKPOINT = {"config.json": "{}", "tokenizer.json": "", "model.safetensors": ""}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "There is no folder"),
        ({"config.json": "{}"}, "has no tokenizer.json"),
        (CHECKPOINT | {"config.json": "{"}, "config.json is damaged"),
        (CHECKPOINT | {"config.json": '{"model_type": "t5"}'}, "of type t5"),
        (CHECKPOINT | {"config.json": '{"model_type": "bert", "hidden_act": "gelu"}'}, "weights"),
        (CHECKPOINT | {"2_Dense/config.json": "{}"}, "layer after its pooling"),
    ],
)
def test_a_folder_with_no_usable_model_is_refused_with_the_cause(tmp_path, files, cause):
    for name, content in files.items():
        (tmp_path / "model" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "model" / name).write_text(content)
    with pytest.raises(AgentError, match=cause):
        Encoder(str(tmp_path / "model"), no_progress)


def test_a_model_of_another_kind_is_refused_before_its_weights_are_fetched(server, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    config = b'{"model_type": "mpnet"}'
    listing = [{"type": "file", "oid": "0", "path": n, "size": len(config)} for n in CHECKPOINT]
    server.pages = {"/api/models/a/b/tree/main": listing, "/a/b/resolve/main/config.json": config}
    with pytest.raises(AgentError, match="of type mpnet"):
        Encoder("a/b", no_progress)


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(search, "find_spec", lambda name: None)
    with pytest.raises(AgentError, match=r'pip install "\.\[search\]"'):
        search.open_search()
