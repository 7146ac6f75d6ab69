import csv
import io
import re
import signal
import subprocess
import threading
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from grep_agent import AgentError, Answer, Citation, Claim, Session
from grep_agent.table import export
from grep_agent.table.grid import Grid
from grep_agent.table.store import CellStore
from library import Shelf

LANDLORD, RENT = "Who is the landlord?", "What is the rent?"
TABLE = ("table", LANDLORD, "--work", "leases", "--profile", "free", "--min-confidence", "0")
LEASES = {"leases/ash.txt": "Odile Marsh", "leases/birch.txt": "Tomas Quill"}


@pytest.fixture
def leases(tmp_path):
    folder = tmp_path / "texts"
    (folder / "leases").mkdir(parents=True)
    for file, name in LEASES.items():
        (folder / file).write_text(f"The landlord is {name}.\n\nThe door is green.\n")
    (folder / "leases/yard.txt").write_text("The yard is paved.\n")
    (folder / "memo.txt").write_text("The landlord is Petra Vane.\n")
    return folder


def reader(request):
    """A model that names the landlord whom it is shown."""
    if "tools" not in request:  # a second look
        return "Yes"
    name = re.search(r"landlord is (\w+ \w+)", request["messages"][-1]["content"])
    return f"{name[1]} [1]" if name else "NOT FOUND"


def answered(question, file, text="Odile Marsh", quote="The landlord is Odile Marsh."):
    citation = Citation("work", "Title", file, 1, 1, quote, line=1)
    return Answer(question, "answered", "answered", text, (citation,))


def fill(folder, questions=(LANDLORD,), ask=answered, model="a", jobs=1, **options):
    """The grid, and the cells that had to be asked."""
    asked = []

    def counted(question, file):
        asked.append((file, question))
        return ask(question, file)

    session = Session(folder)
    grid = Grid(session.shelf, questions, ["leases"])
    store = CellStore(session, None, model, **options)
    grid.recall(store)
    list(grid.fill(counted, store, jobs))
    return grid, asked


def test_each_cell_is_answered_from_its_own_work_and_only_once(cli, leases, server):
    server.script(reader)
    line = (*TABLE, "--url", server.url, "--out", leases / "t.csv")
    table = cli(*line, "--json").json
    assert table["questions"] == [LANDLORD]
    cells = {row["file"]: row["cells"][0] for row in table["rows"]}
    assert {file: cell["answer"] for file, cell in cells.items()} == LEASES | {
        "leases/yard.txt": None
    }
    assert cells["leases/ash.txt"]["citations"][0]["quote"] == "The landlord is Odile Marsh."
    assert cells["leases/yard.txt"]["status"] == "not_found"
    calls = len(server.requests)
    again = cli(*line)
    assert (again.returncode, len(server.requests)) == (0, calls)
    assert "| leases/birch.txt | Tomas Quill" in again.stdout
    assert "2 answered, 1 not found" in again.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_finished_cells_outlive_the_command(command, cli, leases, server, stop):
    reached, released = threading.Event(), threading.Event()

    def stalling(request):
        if "Tomas Quill" in str(request):
            reached.set()
            released.wait(60)
        return reader(request)

    server.script(stalling)
    line = [*TABLE, "--url", server.url]
    with subprocess.Popen([*command, *line], cwd=leases.parent) as process:
        assert reached.wait(60)
        process.send_signal(stop)
    released.set()
    server.requests.clear()
    assert "| leases/ash.txt | Odile Marsh" in cli(*line).stdout
    assert server.requests
    assert "Odile" not in str(server.requests)


def test_a_second_run_asks_only_about_what_changed(leases):
    assert len(fill(leases)[1]) == 3
    (leases / "leases/ash.txt").write_text("The landlord is Someone Else.\n")
    (leases / "leases/yard.txt").write_text("The yard is paved.\n")
    assert fill(leases)[1] == [("leases/ash.txt", LANDLORD)]
    assert {question for _, question in fill(leases, [RENT, LANDLORD])[1]} == {RENT}
    assert len(fill(leases, model="b")[1]) == len(fill(leases, fresh=True)[1]) == 3


def test_a_cell_that_ran_out_of_time_says_so_and_is_asked_again(leases):
    grid, _ = fill(leases, ask=lambda question, file: Answer(question, "not_found", "time"))
    assert "| Ran out of time |" in export.as_markdown(grid).decode()
    assert len(fill(leases)[1]) == 3


def test_jobs_are_in_flight_together(leases):
    together = threading.Barrier(3, timeout=30)

    def ask(question, file):
        together.wait()
        return answered(question, file, file)

    grid, _ = fill(leases, ask=ask, jobs=3)
    assert [row.cells[0].answer for row in grid.rows] == [row.file for row in grid.rows]


def test_a_model_that_keeps_failing_ends_the_table(leases):
    def ask(question, file):
        return Answer(question, "error", "error", error="The server is down.")

    with pytest.raises(AgentError, match="server is down"):
        fill(leases, [LANDLORD, RENT], ask)


def test_a_guess_is_marked_unsure_and_keeps_its_quotation(leases):
    def ask(question, file):
        guess = Claim("Odile Marsh", answered(question, file).citations)
        return Answer(question, "not_found", "unsupported", guess=guess)

    line = export.as_csv(fill(leases, ask=ask)[0]).decode().splitlines()[1]
    assert '"Unsure: Odile Marsh","The landlord is Odile Marsh.","Title, leases/ash.txt:1"' in line


@pytest.mark.parametrize(
    "text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", "＝1+1", "{=1+1}", "<r><f>1</f></r>"]
)
def test_no_cell_can_act_as_a_formula(leases, text):
    grid, _ = fill(leases, [f"{text} why"], lambda q, file: answered(q, file, text, text))
    for line in csv.reader(io.StringIO(export.as_csv(grid).decode("utf-8-sig"))):
        assert not [cell for cell in line if cell.lstrip().startswith(tuple("=+-@＝"))]
    workbook = export.as_xlsx(grid)
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet1.xml")
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(workbook)).get_sheet_by_index(0)
    assert sheet.to_python()[1][2:4] == [text, text]


def test_the_tables_own_file_is_not_a_row(leases):
    (leases / "out.md").write_text("| Work |\n")
    grid = Grid(Shelf(leases), [LANDLORD], leave_out=leases / "out.md")
    assert [row.file for row in grid.rows] == [*LEASES, "leases/yard.txt", "memo.txt"]


@pytest.mark.parametrize(("out", "cause"), [("t.doc", "no known format"), ("a/t.csv", "no folder")])
def test_a_bad_destination_is_refused(tmp_path, out, cause):
    with pytest.raises(AgentError, match=cause):
        export.check_destination(tmp_path / out)
