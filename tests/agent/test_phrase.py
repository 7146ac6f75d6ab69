import pytest

from grep_agent.evidence.phrase import completed


@pytest.mark.parametrize(
    ("question", "quotation", "answer", "expected"),
    [
        ("When was it built?", "It was built before 1850.", "1850", "before 1850"),
        ("Where did she sleep?", "She slept in the old barn.", "old barn", "in the old barn"),
        ("Où est-il né ?", "Il naquit près de Brest.", "Brest", "près de Brest"),
        ("Par qui fut-il peint ?", "Il fut peint par l’abbé Roux.", "abbé Roux", "par l’abbé Roux"),
        ("What did it cost?", "It cost about 12 million.", "12", "about 12 million"),
        ("Quelle part ?", "La part est de 40 % du tout.", "40", "40 %"),
        ("How many came?", "In the end, nine sailors came.", "nine", "nine sailors"),
        ("Combien sont-ils ?", "Ils sont plus de 300 dans la salle.", "300", "plus de 300"),
    ],
)
def test_an_answer_gets_back_the_words_that_qualify_it(question, quotation, answer, expected):
    assert completed(answer, question, quotation) == expected


@pytest.mark.parametrize(
    ("question", "quotation", "answer"),
    [
        ("Who was praised?", "They spoke about Tom.", "Tom"),
        ("Who got the letter?", "She gave it to Tom.", "Tom"),
        ("Where was he born?", "He knew the town of Brest.", "Brest"),
        ("When did it sink?", "Built before 1850, it sank in 1850.", "1850"),
        ("When did it sink?", "It sank in 18500.", "1850"),
        ("What year was it?", "The 1850 storm was the worst.", "1850"),
        ("How many came?", "Nine of the men came.", "Nine"),
        ("How many came?", "Nine sailors came.", "9"),
        ("Where is (it)?", "It is at a+b.", "a.b"),
        ("Wo wohnt er?", "Er wohnt in Ulm.", "Ulm"),
    ],
)
def test_any_other_answer_is_left_alone(question, quotation, answer):
    assert completed(answer, question, quotation) == answer
