"""What SmolLM3-3B really replied on the sample texts must go on giving the same answers."""

import shutil
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[2] / "texts"
FILES = [
    "le-phare-de-kerbrume.txt",
    "notes-on-the-marrow-ferry.txt",
    "the-orchard-ledger.md",
    "work/boathouse-lease.txt",
    "work/crossings.csv",
    "work/staff-handbook.md",
]
CARRIED = (
    "Up to 5 unused days may be carried into the next year, "
    "if the harbour master agrees in writing before 1 December"
)
KIT = "a whistle, a knife with a blunt tip, and a hand radio set to channel 12"
# The question, the reply to each task, the answer, and the file and lines that it cites.
RECORDED = [
    (
        "Who built the Patient Margaret?",
        {"read": "Corwin Ashby [1]"},
        "Corwin Ashby",
        ("notes-on-the-marrow-ferry.txt", 8),
    ),
    (
        "How many steps does the Kerbrume lighthouse have?",
        {
            "plan": "count",
            "translation": "Combien de marches le phare de Kerbrume a-t-il ?",
            "read": "cent quarante-trois marches [1]",
        },
        "cent quarante-trois marches",
        ("le-phare-de-kerbrume.txt", 11),
    ),
    (
        "What did Ilse's uncle call the apple variety?",
        {"read": "the Vesper Pippin [1]"},
        "the Vesper Pippin",
        ("the-orchard-ledger.md", 19),
    ),
    (
        "How much money did Ilse receive at the fair?",
        {"read": "forty-five guineas [1]"},
        "forty-five guineas",
        ("the-orchard-ledger.md", 24),
    ),
    (
        "can I keep leave that I didn't use for next year?",
        {"plan": "yes-no", "decide": f"{CARRIED} [1].", "verdict": "Yes"},
        f"Yes. {CARRIED}.",
        ("work/staff-handbook.md", 7),
    ),
    (
        "What must a deckhand carry on watch?",
        {"read": f"{KIT} [1]"},
        KIT,
        ("work/staff-handbook.md", 18, 19, 20),
    ),
    (
        "In how many months were there more than 500 crossings?",
        {"plan": "count", "query": "SELECT COUNT(*) FROM t WHERE crossings > 500"},
        "5",
        ("work/crossings.csv", 6, 7, 8, 9, 10),
    ),
]


@pytest.fixture
def texts(tmp_path):
    """Without whatever a user has added to the folder."""
    (tmp_path / "texts/work").mkdir(parents=True)
    for file in FILES:
        shutil.copy(SAMPLES / file, tmp_path / "texts" / file)
    return tmp_path / "texts"


@pytest.mark.parametrize(("question", "replies", "expected", "cited"), RECORDED)
def test_recorded_replies_give_the_recorded_answer(leading, question, replies, expected, cited):
    answer = leading(question, **replies)
    assert answer.answer == expected
    file, *lines = cited
    assert sorted((c.file, c.line) for c in answer.citations) == [(file, line) for line in lines]
