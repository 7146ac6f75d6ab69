import pytest

from library.identifier import identifier
from library.inner import cache_folder, language_of


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Who looks after the lighthouse in winter?", "en"),
        ("Qui s'occupe du phare en hiver ?", "fr"),
        ("Кто следит за маяком, когда начинаются зимние штормы?", "ru"),
        ("12 + 30", None),
    ],
)
def test_a_language_is_told(text, code):
    assert language_of(text) == code


def test_the_unpacked_model_is_kept_and_mended():
    def asked_afresh():
        identifier.cache_clear()
        return language_of("Wer kümmert sich im Winter um den Leuchtturm?")

    assert asked_afresh() == "de"
    (kept,) = cache_folder("languages").iterdir()
    whole, written = kept.read_bytes(), kept.stat().st_ino
    assert (asked_afresh(), kept.stat().st_ino) == ("de", written)
    kept.write_bytes(whole[:5000] + bytes(5000) + whole[10_000:])
    assert asked_afresh() == "de"
    assert kept.read_bytes() == whole
