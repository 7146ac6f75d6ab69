import pytest

from grep_agent.compute import ComputeError
from grep_agent.compute.formula import evaluate
from grep_agent.compute.numbers import quantity, shown
from grep_agent.compute.query import describe, run_query
from library.tables import Table


def table(*lines):
    headers, *rows = (tuple(line.split("|")) for line in lines)
    return Table(headers, tuple(rows), tuple(range(len(rows))))


SALES = table(
    "Town|Group|Sales ($)|Growth %|2024",
    "Évry|North|$1,200.50|12 %|7",
    "Brest|North|$300|(4)|2",
    "Nice|South|$2,000|3%|7",
    "Pau|South|$100|n/a|1",
    "Total||$3,600.50||17",
)


@pytest.mark.parametrize(
    ("text", "value"),
    [("$1,234.50", 1234.5), ("12 %", 12), ("(45)", -45), ("$(1,200)", -1200), ("1.234,5", 1234.5),
     ("1\u202f234,5 €", 1234.5), ("−3", -3), ("1,23,456", 123456), ("0,125", 0.125), ("EUR 7", 7)],
)  # fmt: skip
def test_numbers_are_read_as_people_write_them(text, value):
    assert quantity(text).value == value


@pytest.mark.parametrize("text", ["2024-03-05", "1.2.3", "A12", "10-20", "5 March 2024", "12:30"])
def test_what_only_holds_digits_is_no_number(text):
    assert quantity(text) is None


@pytest.mark.parametrize(
    ("sql", "values", "used"),
    [
        ("SELECT SUM(sales) FROM t;", [(3600.5,)], [0, 1, 2, 3]),
        ("SELECT sales FROM t WHERE town = 'TOTAL'", [(3600.5,)], [4]),
        ('SELECT "Sales ($)" FROM t WHERE town = \'evry\'', [(1200.5,)], [0]),
        ("SELECT town, MAX(sales) FROM t", [("Nice", 2000)], [2]),
        ("SELECT MAX(sales) - MIN(sales) FROM t", [(1900,)], [2, 3]),
        ("SELECT town FROM t ORDER BY growth_percent DESC LIMIT 2", [("Évry",), ("Nice",)], [0, 2]),
        ("SELECT group_ FROM t GROUP BY 1 ORDER BY SUM(sales) DESC LIMIT 1", [("South",)], [2, 3]),
        ("SELECT town FROM t WHERE sales = (SELECT MIN(sales) FROM t)", [("Pau",)], [3]),
        ("SELECT town FROM t WHERE sales = MIN(sales)", [("Pau",)], [3]),
        ("SELECT town FROM t WHERE sales < ALL (SELECT sales FROM t)", [("Pau",)], [3]),
        ("SELECT town FROM t WHERE sales > ALL (SELECT sales FROM t WHERE group_ = 'North')",
         [("Nice",)], [2, 0]),
        ("SELECT COUNT(*) FROM t WHERE sales > '$1,000'", [(2,)], [0, 2]),
        ("SELECT col_2024 / 2 FROM t WHERE town LIKE 'é_r%'", [(3.5,)], [0]),
        ("SELECT DISTINCT group_ FROM t LIMIT 1", [("North",)], [0, 1]),
        ("SELECT COUNT(*) FROM t WHERE town = 'Lyon'", [(0,)], []),
        ("SELECT a.sales - b.sales FROM t a, t AS b WHERE a.town = 'Nice' AND b.town = 'Pau'",
         [(1900,)], [2, 3]),
        ("WITH n AS (SELECT * FROM t WHERE group_ = 'north') SELECT COUNT(*) FROM n",
         [(2,)], [0, 1]),
    ],
)  # fmt: skip
def test_a_query_gives_its_result_and_the_rows_behind_it(sql, values, used):
    result = run_query(SALES, sql)
    assert (list(result.values), list(result.used)) == (values, used)


@pytest.mark.parametrize(
    "sql",
    ["SELECT town FROM t ORDER BY col_2024 DESC LIMIT 1", "SELECT town, MAX(col_2024) FROM t"],
)
def test_a_tie_is_reported(sql):
    result = run_query(SALES, sql)
    assert result.tied and sorted(result.used) == [0, 2]


def test_a_total_row_is_left_out_with_a_note_but_a_name_is_not():
    assert "Total" in run_query(SALES, "SELECT SUM(sales) FROM t").notes[0]
    films = table("Film|Minutes", "Alien|117", "Total Recall|113", "Heat|170")
    assert run_query(films, "SELECT COUNT(*) FROM t").values == ((3,),)
    parts = table(
        "Posten|Betrag", "a|1.000", "b|2,5", "Zwischensumme|1.002,5", "c|7", "d|1", "Alles|1.010,5"
    )
    assert run_query(parts, "SELECT SUM(betrag) FROM t").values == ((1010.5,),)


def test_headers_of_any_script_and_dates_can_be_used():
    days = table("名前|Цена|तारीख", "甲|5|30/01/2024", "乙|6|02/11/2024")
    assert run_query(days, "SELECT 名前, ЦЕНА FROM t ORDER BY तारीख DESC LIMIT 1").values == (
        ("乙", 6),
    )


@pytest.mark.parametrize(
    "sql",
    [
        'SELECT "salez" FROM t',
        'SELECT sales FROM t WHERE town = "Nice"',
        "SELECT SUM(town) FROM t",
        "DELETE FROM t",
        "WITH a AS (SELECT 1) DELETE FROM t",
        "SELECT 1; SELECT 2",
        "SELECT * FROM sqlite_master",
        "SELECT * FROM pragma_database_list",
        "SELECT zeroblob(9)",
        "SELECT (1",
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT MAX(n) FROM r",
        f"SELECT COUNT(*) FROM {', '.join(f't t{n}' for n in range(20))}",
    ],
)
def test_anything_but_a_sound_reading_of_the_table_is_refused(sql):
    with pytest.raises(ComputeError):
        run_query(SALES, sql)


def test_of_two_columns_with_one_header_a_name_is_sought_in_that_of_text():
    teams = table("Team|Team|Wins", "1|Rovers|9", "2|United|7")
    assert run_query(teams, "SELECT wins FROM t WHERE team = 'United'").values == ((7,),)
    assert run_query(teams, "SELECT wins FROM t WHERE team = '1'").values == ((9,),)


def test_mixed_units_are_not_compared():
    with pytest.raises(ComputeError, match="mixes units"):
        run_query(table("Plan|Disk", "a|500 GB", "b|2 TB"), "SELECT MAX(disk) FROM t")


def test_a_description_shows_values_as_the_query_sees_them_and_is_bounded():
    assert describe(SALES, [1]).endswith("'Brest', 'North', 300, -4, 2")
    wide = table("|".join(f"{'h' * 90}{n}" for n in range(300)), "|".join(["x" * 900] * 300))
    assert len(describe(wide)) < 3000 and " more, up to" in describe(wide)


@pytest.mark.parametrize(
    ("text", "value"),
    [("($1,200.50 − 200.5) ÷ 4", 250), ("0.1 + 0.2", 0.3), ("200 × 15%", 30), ("200 + 15 %", 230),
     ("9% - 7%", 2), ("1.000 + 2,5", 1002.5), ("-(3) * 007 =", -21)],
)  # fmt: skip
def test_a_formula_is_worked_out_exactly(text, value):
    assert evaluate(text).value == value


def test_a_formula_names_its_operands():
    assert evaluate("(1,200 - 80) * 15%").operands == (1200, 80, 15)


@pytest.mark.parametrize(
    "text", ["", "2 ** 9", "1 / 0", "abs(1)", "2 (3)", "1 +", "()", "(" * 250 + "1" + ")" * 250]
)
def test_what_is_no_formula_is_refused(text):
    with pytest.raises(ComputeError):
        evaluate(text)


def test_results_are_rounded_for_reading():
    values = [1200.0, 1234.5678, 1 / 3, 0.00012345, 7, -1e-17, None]
    assert [shown(each) for each in values] == [
        "1200",
        "1234.57",
        "0.3333",
        "0.0001234",
        "7",
        "0",
        "",
    ]
