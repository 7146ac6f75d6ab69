import pytest

from library import PatternError, Shelf, grep
from library.inner import rank, scan

PADDING = [
    "The yard gate is chained at dusk.",
    "Brooms hang in the shed.",
    "Parcels wait on the bench.",
]


@pytest.fixture
def folder(tmp_path):
    def write(files):
        for name, text in files.items():
            (tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "texts" / name).write_text(text, encoding="utf-8")
        return tmp_path / "texts"

    return write


@pytest.fixture
def ranks(folder):
    """The texts that a query finds, best first. Each is a file of its own."""

    def run(query, *texts):
        notes = folder({f"{number}.txt": text for number, text in enumerate([*PADDING, *texts])})
        return [hit.snippet for hit in grep(notes, query, ranked=True).hits]

    return run


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("pool size", "Raise db_pool_size when it is slow."),
        ("pool size", "Raise DB_POOL_SIZE when it is slow."),
        ("max age", "It reads cache_max_age first."),
        ("db_pool_size", "The size of the pool is nine."),
        ("tax rate", "Call findTaxRate first."),
        ("server", "Start the XMLServer first."),
        ("parseDate", "Call parseDate first."),
        ("parseDate", "Call parse_date first."),
        ("Steuer", "Die Hundesteuer ist im Mai fällig."),
        ("Wie lang ist die Frist?", "Die Kündigungsfrist beträgt drei Monate."),
        ("Wie hoch ist die Reisekostenpauschale?", "Als Pauschale gelten 28 Euro."),
        ("도서관", "도서관에서는 조용히 합니다."),
        ("도서관은", "새 도서관이 열렸습니다."),
        ("책을", "책은 두 주 동안 빌립니다."),
        ("مدرسة", "يعمل بالمدرسة عشرون معلما."),
        ("والمدرسة", "هنا مدرسة صغيرة."),
        ("ספר", "הוא קרא את הספר אתמול."),
    ],
)
def test_a_word_is_found_inside_names_and_compounds_and_behind_particles(ranks, query, text):
    assert ranks(query, text) == [text]


@pytest.mark.parametrize(
    ("query", "text"),
    [("art", "We start early."), ("rate", "Keep them separate."), ("12", "It costs 120 or 312.")],
)
def test_a_short_word_is_not_found_inside_an_ordinary_one(ranks, query, text):
    assert ranks(query, text) == []


@pytest.mark.parametrize(
    ("query", "filler", "subject"),
    [
        (
            "could you please tell me something about the lift, thanks",
            "Please tell us if something is amiss, thanks.",
            "The lift takes six.",
        ),
        (
            "I really just want to know everything regarding parking",
            "We really just want to know everything regarding you.",
            "Parking is behind the depot.",
        ),
        (
            "Peux-tu me dire quelque chose sur la chaudière ?",
            "Tu peux dire quelque chose.",
            "La chaudière est neuve.",
        ),
    ],
)
def test_filler_words_do_not_outrank_the_subject(ranks, query, filler, subject):
    assert ranks(query, filler, subject)[0] == subject


@pytest.mark.parametrize("letter", "ABC")
def test_a_letter_tells_one_schedule_from_another(ranks, letter):
    schedules = [f"Schedule {each} lists a few fees." for each in "ABC"]
    assert ranks(f"What is in Schedule {letter}?", *schedules)[0].startswith(f"Schedule {letter}")


def test_a_query_of_common_words_alone_is_still_searched(ranks):
    assert ranks("to be or not to be", "To be, or not to be.") == ["To be, or not to be."]


TEAS = ("Green tea is picked in spring.", "The tea is in the green tin.", "Black tea is dried.")


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ('"green tea"', [0]),
        ("«green tea» spring", [0]),
        ("tea -green", [2]),
        ('tea -"green tin"', [0, 2]),
        ('"white tea"', []),
        ('Is "green tea" dried?', [0, 1, 2]),  # inside a question, quotes are punctuation
    ],
)
def test_a_phrase_is_required_and_a_dash_leaves_out(ranks, query, found):
    assert set(ranks(query, *TEAS)) == {TEAS[number] for number in found}


def test_a_flag_is_searched_for_and_not_left_out(ranks):
    flags = ("Pass -v for more output.", "Pass --force to overwrite.", "Use find -name to filter.")
    assert ranks("-v", *flags) == [flags[0]]
    assert ranks("--force", *flags) == [flags[1]]
    assert ranks("find -name", *flags) == [flags[2]]


def test_a_plain_query_has_no_operators(folder):
    books = scan(Shelf(folder({f"{n}.txt": text for n, text in enumerate(TEAS)}))).books
    assert rank(books, '"black tea" -green', 5).total == 1
    assert rank(books, '"black tea" -green', 5, plain=True).total == 3


POLICIES = {
    "staff/leave.md": "# Leave\n\n## Illness\n\nGive notice by nine.\n\n"
    "## Long holidays\n\nGive notice a month ahead.\n",
    "vendors/lease.md": "# Office lease\n\n## Ending\n\nGive notice in writing.\n",
}


@pytest.mark.parametrize(
    ("query", "endings"),
    [
        ("notice title:lease", {"in writing."}),
        ('notice TITLE:"office lease"', {"in writing."}),
        ("notice title:staff", {"by nine.", "a month ahead."}),
        ("notice section:illness", {"by nine."}),
        ('notice section:"long holidays"', {"a month ahead."}),
        ("notice title:lease section:illness", set()),
        ("section:ending", {"in writing."}),
        ("When is notice due? section:illness", {"by nine."}),
    ],
)
def test_title_and_section_narrow_the_search(folder, query, endings):
    hits = grep(folder(POLICIES), query, ranked=True).hits
    assert {hit.snippet.rpartition("Give notice ")[2] for hit in hits} == endings


@pytest.mark.parametrize(
    ("query", "section"),
    [
        ("illness notice", "Illness"),
        ("holiday notice", "Long holidays"),
        ("vendor notice", "Ending"),
    ],
)
def test_headings_and_the_path_count_as_a_passages_words(folder, query, section):
    assert grep(folder(POLICIES), query, ranked=True).hits[0].section[-1] == section


def test_a_heading_made_of_the_questions_words_leads(folder):
    manual = (
        "# Manual\n\n## Encryption notes for packagers\n\nSee the wiki.\n\n"
        "## Encryption\n\nIt is on by default.\n"
    )
    first = grep(folder({"manual.md": manual}), "encryption", ranked=True).hits[0]
    assert first.section[-1] == "Encryption"


def test_a_list_comes_whole_with_the_line_that_leads_into_it(folder):
    items = [f"{n}. Item number {n}, which takes up some room on the page." for n in range(1, 13)]
    notes = folder({"trip.md": "# Trip\n\nPack these for the glacier:\n\n" + "\n".join(items)})
    snippet = grep(notes, "glacier", ranked=True).hits[0].snippet
    assert snippet.splitlines() == ["Pack these for the glacier:", *items]


def test_the_named_row_and_the_prose_about_it_come_before_other_rows(folder):
    rows = "".join(f"Town{n},{n}\n" for n in range(300))
    notes = folder(
        {
            "towns.csv": f"town,rainfall\n{rows}Ardle,812\n{rows}",
            "method.txt": "The gauge at Ardle was moved in 2019, as trees hid it.",
        }
    )
    hits = grep(notes, "rainfall in Ardle", ranked=True, limit=2).hits
    assert {hit.snippet.splitlines()[0] for hit in hits} == {
        "town: Ardle; rainfall: 812",
        "The gauge at Ardle was moved in 2019, as trees hid it.",
    }


def test_a_query_without_words_is_refused(ranks):
    with pytest.raises(PatternError, match="no words"):
        ranks('"" - ?')
