"""CSV, TSV and workbooks."""

import csv
import io
from datetime import date

import openpyxl
import pytest
import xlwt

from library.book import Book
from library.chapters import build_document
from library.errors import UnreadableFileError
from library.formats import delimited, workbook
from library.formats.workbook.shown import shown
from library.tables import table_at, tables_of
from tests.formats.samples import zipped

HEADERS = ("Port", "Keeper", "Tons")
ROWS = (("Leith", "Orr, J.; Moy", "1,5"), ("Wick", "", "12"), ("Oban", 'O\'Dea "Red"', "7"))


@pytest.fixture
def book(tmp_path):
    def write_and_read(content, name="a.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        reader = delimited if name.endswith("sv") else workbook
        return Book.pack(build_document(*reader.read(path), path.stem))

    return write_and_read


def written(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def saved(sheets):
    buffer = io.BytesIO()
    sheets.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    "rows",
    [
        [HEADERS, *ROWS],
        [["Landings, by port"], [], HEADERS, *ROWS],
        [["Landings", "", ""], ["Printed:", "2031-03-14", ""], ["", "", ""], HEADERS, *ROWS],
        [[], HEADERS, [], ROWS[0], ["", "", ""], *ROWS[1:], [], ["Source: the harbour office"]],
        [["", *row, ""] for row in (HEADERS, *ROWS)],
        [HEADERS, ROWS[0], HEADERS, *ROWS[1:]],
    ],
)
def test_a_csv_gives_the_same_rows_however_it_is_saved(book, rows, separator, quoting):
    (table,) = tables_of(book(written(rows, delimiter=separator, quoting=quoting)))
    assert (table.headers, table.rows) == (HEADERS, ROWS)


def test_a_row_names_its_headers_and_keeps_its_line(book):
    read = book('sep=;\nPort;Note;Tons\nLeith;"Fog,\nthen rain";3\nWick;;12\n')
    assert [(read.block(i).line, read.text(i)) for i in (1, 2)] == [
        (3, "Port: Leith; Note: Fog, then rain; Tons: 3"),
        (5, "Port: Wick; Tons: 12"),
    ]


def test_a_csv_without_a_header_loses_no_row(book):
    assert tables_of(book("Leith,3,4\nWick,5,6\n"))[0].rows[0] == ("Leith", "3", "4")


def test_one_column_keeps_its_commas(book):
    rows = tables_of(book("Port\nLeith\nWick, north\nOban\n"))[0].rows
    assert rows == (("Leith",), ("Wick, north",), ("Oban",))


def test_a_second_table_on_a_sheet_has_its_own_headers(book):
    read = book("Port,Boats,Tons\nLeith,3,4\n\nCrew\n\nName,Age,Trips\nOrr,41,9\n")
    assert [table.headers[0] for table in tables_of(read)] == ["Port", "Name"]
    assert (table_at(read, 4).rows, read.section(4)) == ((("Orr", "41", "9"),), ("Crew",))


def test_a_quote_that_never_closes_is_refused_with_its_line(book):
    with pytest.raises(UnreadableFileError, match="line 2"):
        book('Port,Tons\n"Leith,3\nWick,5\n')


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0%", "13%"),
        (-0.0456, "0.0%", "-4.6%"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (-1234, "#,##0_);(#,##0)", "(1,234)"),
        (-5, "0;[Red]0", "-5"),
        (-0.6, '"D +"0.0;"R +"0.0', "R +0.6"),
        (0, '#,##0;(#,##0);"-"', "0"),
        (2_500_000, '0.0,,"m"', "2.5m"),
        (42, "00000", "00042"),
        (5550123, "000-0000", "555-0123"),
        (12345.0, "0.00E+00", "12345"),
        (47921, "d mmmm yyyy", "14 March 2031"),
        (47921, "[$-409]ddd\\ dd/mm/yy;@", "Fri 14/03/31"),
        (47921.6, "h:mm AM/PM", "2:24 PM"),
        (1.5, "[h]:mm", "36:00"),
        (1e300, "yyyy", "1e+300"),
    ],
)
def test_a_number_reads_as_the_sheet_shows_it(value, code, text):
    assert shown(value, code) == text


def xlsx():
    sheets = openpyxl.Workbook()
    sheets.active.title = "Crew"
    sheets.active.append(["Orr"])
    sheet = sheets.create_sheet("Boats")
    for row in [
        ["Port", "Catch", None, "Due"],
        [None, "Tons", "Share"],
        ["Leith", 3, 0.25, date(2031, 3, 14)],
        [None, None, 0.5],
    ]:
        sheet.append(row)
    for cells in ("A1:A2", "B1:C1", "D1:D2", "A3:A4"):
        sheet.merge_cells(cells)
    sheet["C3"].number_format = sheet["C4"].number_format = "0%"
    return saved(sheets)


def xls():
    sheets = xlwt.Workbook()
    sheets.add_sheet("Crew").write(0, 0, "Orr")
    sheet = sheets.add_sheet("Boats")
    for *corners, text in [(0, 1, 0, 0, "Port"), (0, 0, 1, 2, "Catch"), (0, 1, 3, 3, "Due")]:
        sheet.write_merge(*corners, text)
    sheet.write_merge(2, 3, 0, 0, "Leith")
    for row, column, value, code in [
        *[(1, 1, "Tons", "General"), (1, 2, "Share", "General"), (2, 1, 3, "General")],
        *[(2, 2, 0.25, "0%"), (3, 2, 0.5, "0%"), (2, 3, date(2031, 3, 14), "M/D/YY")],
    ]:
        sheet.write(row, column, value, xlwt.easyxf(num_format_str=code))
    return saved(sheets)


def ods_of(sheets):
    tables = "".join(
        f'<table t:name="{name}">{"".join(f"<table-row>{row}</table-row>" for row in rows)}</table>'
        for name, rows in sheets.items()
    )
    namespace = 'xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0"'
    body = f"<body><spreadsheet>{tables}</spreadsheet></body>"
    return zipped({"content.xml": f'<d xmlns="urn:x" {namespace}>{body}</d>'})


def cell(text, repeat=""):
    return f"<table-cell {repeat and f't:number-{repeat}'}><p>{text}</p></table-cell>"


def ods():
    tall, covered = 'rows-spanned="2"', "<covered-table-cell/>"
    rows = [
        cell("Port", tall) + cell("Catch", 'columns-spanned="2"') + covered + cell("Due", tall),
        covered + cell("Tons") + cell("Share") + cell("", 'columns-repeated="16000"'),
        cell("Leith", tall) + cell("3") + cell("25%") + cell("2031-03-14"),
        covered + cell("") + cell("50%"),
    ]
    return ods_of({"Crew": [cell("Orr")], "Boats": rows})


@pytest.mark.parametrize("make", [xlsx, xls, ods])
def test_a_workbook_keeps_merged_cells_dates_percentages_and_places(book, make):
    read = book(make(), f"a.{make.__name__}")
    table = tables_of(read)[-1]
    assert table.headers == ("Port", "Catch Tons", "Catch Share", "Due")
    assert table.rows == (("Leith", "3", "25%", "2031-03-14"), ("Leith", "", "50%", ""))
    hit = read.hit(table.indexes[1], "")
    assert (hit.chapter_title, hit.section, hit.place) == ("Boats", ("Boats",), "Boats, row 4")


def test_a_cell_repeated_without_end_is_refused(book):
    with pytest.raises(UnreadableFileError, match="limit"):
        book(ods_of({"A": [cell("x", 'columns-repeated="999999999"')]}), "a.ods")


@pytest.mark.parametrize("units", [",t,", "-,t,-"])
def test_a_unit_below_a_header_belongs_to_that_column_alone(book, units):
    (table,) = tables_of(book(f"Boat,Weight,Crew\n{units}\nTern,12,4\nAuk,7,3\n"))
    assert table.headers == ("Boat", "Weight t", "Crew")
