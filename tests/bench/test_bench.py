import hashlib
import json
import subprocess
import threading

import pytest

from grep_agent.bench import novels
from grep_agent.bench.log import read_run
from grep_agent.bench.suite import load_suite
from grep_agent.errors import BenchError
from grep_agent.fetch.download import Remote
from grep_agent.records import no_progress

EDITED = {
    "id": "captain",
    "file": "voyage.txt",
    "edits": [["Whitlock", "Oakes"]],
    "question": "Who commanded the frigate?",
    "answers": ["Oakes"],
    "original": ["Whitlock"],
}
UNANSWERABLE = {"question": "Who is the <b>king</b>?", "answers": []}


def reader(request):
    return "Oakes [1]" if "Oakes commanded" in request["messages"][-1]["content"] else "NOT FOUND"


def write(path, *lines, **options):
    path.write_text("\n".join(x if isinstance(x, str) else json.dumps(x) for x in lines), **options)
    return str(path)


@pytest.fixture
def arguments(server, texts, tmp_path):
    server.script(reader)
    questions = write(tmp_path / "q.jsonl", EDITED, UNANSWERABLE)
    return ["bench", "--questions", questions, "--runs", "2", "--url", server.url, "--out", "run"]


def counts(result):
    (row,) = result.json["results"]
    return [row[name] for name in ("answers", "correct", "wrong", "not_found", "errors", "seen")]


@pytest.mark.parametrize("strategy", ["checked", "gold", "oneshot"])
def test_a_run_edits_in_memory_and_samples_with_its_own_seeds(
    cli, arguments, server, texts, tmp_path, strategy
):
    result = cli(*arguments, "--strategy", strategy, "--json")
    assert (result.returncode, counts(result)) == (0, [4, 4, 0, 0, 0, 2])
    assert "Oakes" not in (texts / "voyage.txt").read_text()
    assert "Whitlock" not in json.dumps(server.requests)
    seeds = {row["seed"] for row in read_run(tmp_path / "run").rows.values()}
    assert len(seeds) == 4
    assert seeds == {request["seed"] for request in server.requests}
    later = {row["seed"] for row in read_run(tmp_path / "run").rows.values() if row["repeat"] > 1}
    assert {r["temperature"] > 0 for r in server.requests if r["seed"] in later} == {True}
    assert cli("report", "run", "--json").json["results"] == result.json["results"]


def test_with_all_texts_in_the_prompt_nothing_is_lost_in_ranking(bench, server):
    server.script("NOT FOUND")
    (row,) = bench("--strategy", "whole").json["results"]
    assert (row["seen"], row["lost_in"]) == (1, {"reading": 1})
    assert "Oakes commanded" in server.prompt()
    assert "Firmin" in server.prompt()


def test_texts_that_do_not_fit_whole_are_an_error_and_not_a_score(bench, server):
    result = bench("--strategy", "whole", "--max-prompt-tokens", "50")
    assert (result.returncode, server.requests) == (2, [])
    assert "tokens" in result.json["error"]


def test_jobs_are_in_flight_together(cli, arguments, server):
    together = threading.Barrier(4, timeout=60)
    server.script(lambda request: str(together.wait()))
    assert counts(cli(*arguments, "--strategy", "plain", "--jobs", "4", "--json"))[:3] == [4, 0, 4]


def test_errors_are_counted_apart_and_asked_again(cli, arguments, server):
    arguments += ["--strategy", "oneshot"]
    server.script((401, {"error": "no"}), reader)
    assert counts(cli(*arguments, "--json"))[:5] == [4, 3, 0, 0, 1]
    server.requests.clear()
    assert counts(cli(*arguments, "--json"))[:5] == [4, 4, 0, 0, 0]
    assert len(server.requests) == 1


def test_a_bench_in_which_no_request_succeeded_exits_with_2(bench, server):
    server.script((401, {"error": "no"}))
    result = bench()
    assert (result.returncode, result.json["results"][0]["errors"]) == (2, 2)
    assert "No request to the model succeeded" in result.json["error"]


def test_a_part_of_a_file_is_asked_of_the_library_that_all_of_it_edits(bench, server, tmp_path):
    write(tmp_path / "q.jsonl", EDITED, UNANSWERABLE | {"question": "Who sailed the frigate?"})
    (row,) = bench("--only", "2-9", "--each").json["results"]
    assert [each["line"] for each in row["each"]] == [2]
    assert "Oakes" in server.prompt()
    assert "0 of 1 answers to go" in bench("--only", "2-").stderr


@pytest.mark.parametrize("only", ["0-1", "3-", "2-1", "a", "1,,2"])
def test_a_part_that_names_no_question_is_refused(bench, only):
    assert "--only" in bench("--only", only).json["error"]


def test_a_running_bench_keeps_others_out_and_resumes_after_a_kill(
    cli, command, arguments, server, tmp_path
):
    arguments += ["--strategy", "oneshot"]
    reached, released = threading.Event(), threading.Event()
    server.script(reader, lambda request: reached.set() or (released.wait(60) and "late"), reader)
    with subprocess.Popen([*command, *arguments], cwd=tmp_path) as first:
        assert reached.wait(60)
        assert "Another bench" in cli(*arguments, "--json").json["error"]
        first.kill()
    released.set()
    with (tmp_path / "run/answers.jsonl").open("a") as answers:
        answers.write('{"corpus": 2, "question": "capt')
    resumed = cli(*arguments, "--json")
    assert "3 of 4 answers to go" in resumed.stderr
    assert counts(resumed)[:2] == [4, 4]


def test_other_settings_or_texts_in_the_same_folder_are_refused(cli, arguments, texts):
    cli(*arguments)
    assert "(strategy)" in cli(*arguments, "--strategy", "plain", "--json").json["error"]
    (texts / "jardin.txt").write_text("Autre chose.")
    assert "(texts)" in cli(*arguments, "--json").json["error"]


def test_the_page_keeps_text_as_text_and_can_leave_traces_out(cli, arguments, tmp_path):
    assert "4 (100.0%)" in cli(*arguments).stdout
    page = (tmp_path / "run/report.html").read_text()
    assert "&lt;b&gt;king" in page
    assert "<b>king" not in page
    assert "Oakes commanded" in page
    cli("report", "run", "--out", "public", "--figures-only")
    assert not any("Oakes" in path.read_text() for path in (tmp_path / "public").iterdir())


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("{oops", "JSON"),
        ({"question": "Who?"}, '"answers"'),
        ({"question": "Who?", "answers": [""]}, '"answers"'),
        (EDITED, "taken by line 1"),
        (EDITED | {"id": "2", "edits": [["Nemo", "Oakes"]]}, "matches nothing"),
        (EDITED | {"id": "2", "file": "odyssey.txt"}, "No work"),
        (UNANSWERABLE | {"answers": ["Zanzibar"]}, "nowhere"),
        (UNANSWERABLE | {"answers": ["Firmin"], "work": "voyage"}, "nowhere"),
        (EDITED | {"id": "2", "answers": ["84"]}, "nowhere"),
        (UNANSWERABLE | {"all": [["Oakes"], []]}, '"all"'),
        (UNANSWERABLE | {"work": "odyssey"}, "No work"),
    ],
)
def test_a_bad_line_is_reported_with_its_number(texts, tmp_path, line, fault):
    with pytest.raises(BenchError, match=f"line 3: .*{fault}"):
        load_suite(write(tmp_path / "q.jsonl", EDITED, "", line), texts, None, no_progress)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_question_file_may_be_saved_in_any_usual_way(texts, tmp_path, encoding):
    line = '{"question": "Où était l’île ?", "answers": "cœur du lac"}'
    path = write(tmp_path / "q.jsonl", line, "", encoding=encoding, newline="\r\n")
    (question,) = load_suite(path, texts, None, no_progress).questions
    assert (question.question, question.answers) == ("Où était l’île ?", ("cœur du lac",))


def test_novels_are_downloaded_once_and_checked(server, tmp_path):
    server.pages["/a.txt"] = b"Un roman."
    good = novels.Novel(
        "a.txt", Remote(f"{server.url}/a.txt", 9, hashlib.sha256(b"Un roman.").hexdigest())
    )
    for _ in range(2):
        assert (
            novels.find_novels([good], tmp_path, no_progress) / "a.txt"
        ).read_text() == "Un roman."
    assert len(server.headers) == 1
    with pytest.raises(BenchError, match="checksum"):
        novels.find_novels(
            [novels.Novel("b.txt", Remote(good.remote.url, 9, "0"))], tmp_path, no_progress
        )


def test_offline_and_without_the_novels_it_says_what_to_do(texts, dead_url, monkeypatch):
    monkeypatch.setenv(novels.MIRROR_VARIABLE, dead_url)
    with pytest.raises(BenchError, match="--questions samples"):
        load_suite("nautilus-16", texts, "1", no_progress)


def test_the_opening_keeps_only_the_questions_that_it_answers(shared):
    suite = load_suite("nautilus-16", shared / "corpus/verne", "opening,2", no_progress)
    opening, two = ({question.id for question in corpus.questions} for corpus in suite.corpora)
    assert opening == {"reward", "commander", "scotia", "badlands", "secretary"}
    assert (len(two), list(suite.texts)) == (16, ["5097-8.txt", "800-8.txt"])
