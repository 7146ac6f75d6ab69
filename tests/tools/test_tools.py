import json
import re

import pytest

from grep_agent.model.protocol import Call
from grep_agent.tools.study import StudyToolbox
from grep_agent.tools.toolbox import Toolbox, own_schemas
from library import Shelf

SMALL = 4500  # a window that leaves 1,500 characters for a result


def pages(use, name, **arguments):
    """Each result, following what it says of how to go on."""
    while True:
        yield (text := use(name, SMALL, **arguments))
        if not (way := re.search(r"^.*(?:For more|For weaker ones|To go on): (.*)", text, re.M)):
            return
        arguments.pop("offset", None)
        arguments |= {key: int(n) for key, n in re.findall(r"(\w+) (\d+)", way[1])}


def test_every_tool_and_parameter_is_described_and_has_no_title():
    schemas = [each["function"] for each in own_schemas(search=print)]
    assert len(schemas) == 7
    for function in schemas:
        assert function["description"]
        assert all(each["description"] for each in function["parameters"]["properties"].values())
    assert '"title"' not in json.dumps(schemas)


def test_a_hit_has_its_headings_file_line_and_place_to_read(use):
    assert use("grep", pattern="SHED KEY") == (
        "1 hit in 1 work.\n\nDunmarrow › Bicycles | work/offices.md:11, ch. 1 §4\n"
        "The porter keeps the shed key."
    )
    assert "shed key" in use("read", work="work/offices.md:11", chapter="1", start=4.0, odd=1)


def test_context_adds_the_neighbours(use):
    assert "key.\nThe shed holds 14" in use("grep", pattern="porter", context=1)


def test_a_cut_paragraph_is_marked_at_each_cut(use, office):
    (office / "long.txt").write_text(f"{'Before it. ' * 90}The needle. {'After it. ' * 90}")
    assert re.search(r"\n… .*The needle.* …$", use("grep", pattern="needle"))


def test_a_miss_says_so_before_it_offers_the_closest(use):
    assert use("grep", pattern="porter key").startswith("no exact hit; closest 1 passage")
    assert use("grep", pattern="zebra").startswith("No hit.")


def test_ranked_grep_takes_operators_and_a_folder(use):
    assert "ring" not in use("grep", pattern="visitors section:dunmarrow", ranked=True)
    assert "sign" not in use("grep", pattern="visitors -book", ranked=True)
    assert "voyage" not in use("grep", pattern="the", work="work")


@pytest.mark.parametrize("question", ["", "How many did shop250 sell?"])
def test_the_pages_of_a_grep_hold_every_hit_once(office, question):
    with (office / "work/sales.csv").open("a") as file:
        file.writelines(f"shop{n},1\n" for n in range(301, 331))
    tools = Toolbox(Shelf(office), question=question, window=SMALL)

    def use(name, window, **arguments):
        return tools.run(Call(name, arguments)).text

    found = re.findall(r"shop(\d+);", "".join(pages(use, "grep", pattern=r"shop\d", limit=99)))
    assert sorted(map(int, found)) == list(range(1, 331))
    assert found[0] == ("250" if question else "1")


def test_many_works_are_listed_and_counted_a_page_at_a_time(use, office):
    (office / "notes").mkdir()
    for number in range(250):
        (office / f"notes/day{number}.txt").write_text("Rain.")
    for name, arguments in [
        ("list_works", {"match": "NOTES/ day"}),
        ("grep", {"pattern": "rain", "limit": 0}),
    ]:
        shown = list(pages(use, name, **arguments))
        assert max(map(len, shown)) < 1700
        assert sorted(map(int, re.findall(r"day(\d+)", "".join(shown)))) == list(range(250))
    assert "Folders: notes/ (250), work/ (2)" in use("list_works", SMALL)
    assert "For the other works: limit 0." in use("grep", pattern="rain")
    assert Toolbox(Shelf(office), question="Was day217 wet?").overview().splitlines()[1:] == [
        "Folders: notes/ (250), work/ (2)",
        "Among them: notes/day217.txt",
    ]


def test_the_overview_tells_size_languages_and_titles(texts):
    (texts / "jardin.txt").write_text("Le jardinier planta des rosiers au bord du lac. " * 9)
    assert Toolbox(Shelf(texts)).overview() == (
        "The library has 2 works, in French, English.\nWorks: jardin.txt; voyage.txt"
    )


def test_a_file_that_was_not_read_is_told(use, office):
    (office / "broken.pdf").write_bytes(b"%PDF-1.4 nothing")
    assert "Not read: broken.pdf." in use("list_works")
    assert "Not searched: 1 file" in use("grep", pattern="zebra")


def test_reading_on_gives_all_of_a_work_once(use, office):
    sizes = [3, 40, 900, 5, 280, 2, 2, 700]
    numbers = iter(range(sum(sizes)))
    paragraphs = [" ".join(f"w{next(numbers)}" for _ in range(size)) for size in sizes]
    (office / "long.md").write_text(
        "\n\n".join(["## One", *paragraphs[:4], "## Two", *paragraphs[4:]])
    )
    shown = [page for n in (1, 2) for page in pages(use, "read", work="long", chapter=n)]
    assert max(map(len, shown)) < 1700
    assert re.findall(r"w(\d+)", "".join(shown)) == list(map(str, range(sum(sizes))))
    assert shown[-1].endswith("End of the work.")


def test_a_large_window_reads_far_more_than_thirty_paragraphs(use):
    text = use("read", 128_000, work="sales")
    assert "Shop | Units sold\nshop1 | 10\n" in text
    assert text.endswith("shop300 | 3000\n\nEnd of the work.")


def test_a_section_is_read_by_its_heading(use):
    assert "  Bicycles" in use("list_chapters", work="offices")
    text = use("read", work="offices", section="dunmarrow")
    assert ("sign" in text, "porter" in text, "ring" in text) == (True, True, False)
    assert "1 other section" in use("read", work="offices", section="Reception")
    assert "ring" in use("read", work="offices", section="Eskvale > Reception")
    assert "ring" in use("read", work="offices", section="Reception", chapter=2)
    assert "Salvora" in use("read", work="voyage", section="chapter 2")
    assert "closest are: Bicycles" in use("read", work="offices", section="Bikes")


def test_a_table_is_described_chosen_and_queried(use):
    assert "units_sold (number)" in use("query_table", work="sales")
    assert use("query_table", work="sales", sql="SELECT SUM(units_sold) FROM t").endswith("451500")
    assert use("grep", pattern="units sold under 700", work="sales").endswith("use query_table.")
    assert "2. Reception (1 row): Printer, Floor" in use("query_table", work="offices")
    assert "table 1 (1 of 2 rows)\nRoom: Finch" in use("grep", pattern="finch")
    largest = "SELECT room FROM t ORDER BY seats DESC LIMIT 1"
    assert use("query_table", work="offices", table=1, sql=largest).endswith("\nFinch")
    assert "of 300 rows fit" in use("query_table", SMALL, work="sales", sql="SELECT * FROM t")


def test_long_headers_stay_apart(use, office):
    start = "Share of the drivers in fatal collisions who were"
    (office / "risk.csv").write_text(f"State,{start} speeding,{start} drunk\nOhio,28,34\n")
    assert "who_were_drunk (number)" in use("query_table", work="risk")


@pytest.mark.parametrize(
    ("name", "arguments", "advice"),
    [
        ("grep", {"pattern": "shop", "offset": 999}, "smaller offset"),
        ("grep", {"pattern": "shop", "limit": -1}, '"limit"'),
        ("grep", {"pattern": ["a"]}, '"pattern"'),
        ("list_works", {"offset": 10**30}, "smaller offset"),
        ("read", {"work": "voyage", "chapter": 1, "start": 0}, "from 1 to 2"),
        ("read", {"work": "voyage", "chapter": 1, "offset": 900}, "no offset"),
        ("read", {"work": "voyage", "section": "›"}, "no such heading"),
        ("query_table", {"work": "voyage"}, "no table"),
        ("query_table", {"work": "sales", "sql": "SELECT 1983"}, "FROM t"),
        ("query_table", {"work": "sales", "sql": "SELECT price FROM t"}, "units_sold"),
        ("query_table", {"work": "sales", "sql": "DELETE FROM t"}, "Only one SELECT"),
        ("calculate", {"formula": "exit()"}, "not a formula"),
    ],
)
def test_a_mistake_comes_back_with_its_remedy(use, name, arguments, advice):
    text = use(name, **arguments)
    assert text.startswith("Error: ")
    assert advice in text


def test_a_scope_holds_for_every_tool(office):
    tools = Toolbox(Shelf(office), ["jardin"])
    calls = [("list_works", {}), ("grep", {"pattern": "o"}), ("query_table", {"work": "sales"})]
    calls += [("read", {"work": "x (voyage)"}), ("grep", {"pattern": "o", "work": "work/"})]
    shown = tools.overview() + "".join(tools.run(Call(*call)).text for call in calls)
    assert not re.search(r"voyage\.txt|sales\.csv|Whitlock|shop1", shown)


def test_the_studys_tools_stay_the_studys(office):
    tools = StudyToolbox(Shelf(office))
    assert tools.run(Call("grep", {"pattern": "porter key"})).summary == "0 hits in 0 works"
    assert "the first 20 hits" in tools.run(Call("grep", {"pattern": "shop"})).text
    read = tools.run(Call("read", {"work": "sales", "chapter": 1}))
    assert read.text.endswith("To go on: chapter 1, start 31.")
