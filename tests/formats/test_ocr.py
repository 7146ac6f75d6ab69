import io

import pypdfium2 as pdfium
import pytest

from library.errors import UnreadableFileError
from library.formats import load_document, ocr
from library.formats.unread import awaits_ocr
from tests.formats.samples import PICTURE, PROSE, blocks_of, pdf, placed, printed, texts

needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")
NOTICE = "The water is off on 12 October"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def picture_of(page, height=60):
    drawn = pdfium.PdfDocument(pdf(page))[0]
    return drawn.render(scale=2.5, crop=(50, 725 - height, 250, 67)).to_pil().convert("RGB")


def saved(picture, kind, **options):
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def test_without_the_extra_the_unread_pages_and_pictures_are_named(load, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    stamped = PICTURE + printed(
        "Case 12-345, filed on 4 March 2025, page 3 of 4, envelope 77", top=770
    )
    document = load(
        pdf(printed(PROSE), PICTURE, stamped, PICTURE + printed(PROSE, top=500)), "a.pdf"
    )
    assert document.unread == (f"Pages 2, 3 have no text layer, as in a scan; {ocr.MISSING}",)
    assert PROSE in texts(document)
    with pytest.raises(UnreadableFileError, match=r"It is an image.*\[ocr\]"):
        load(b"\x89PNG\r\n\x1a\n", "a.png")


@needs_ocr
def test_a_scanned_page_waits_for_its_turn_and_is_read_once(tmp_path):
    document = pdfium.PdfDocument(pdf(printed(PROSE), printed("Fog.")))
    document.import_pages(pdfium.PdfDocument(saved(picture_of(printed(NOTICE)), "PDF")), index=1)
    document.save(path := tmp_path / "a.pdf")
    assert awaits_ocr(load_document(path).unread[0])
    read = load_document(path, lambda: True)
    assert [(b.page, b.ocr, b.text) for b in blocks_of(read)] == [
        (1, False, PROSE),
        (2, True, NOTICE),
        (3, False, "Fog."),
    ]
    assert read.unread == ()
    assert load_document(path, lambda: pytest.fail("OCR ran again")) == read


@needs_ocr
@pytest.mark.parametrize("angle", [0, 2, 90, 180, 270])
def test_a_picture_is_read_whichever_way_up_it_is(tmp_path, angle):
    picture = picture_of(printed(NOTICE, "from nine until noon"))
    picture.rotate(angle, expand=True, fillcolor="white").save(path := tmp_path / "a.jpg")
    assert texts(load_document(path, lambda: True)) == [f"{NOTICE} from nine until noon"]


@needs_ocr
def test_a_tiff_has_pages_and_its_table_has_headers(tmp_path):
    rows = ("Boat", "Crew", "Tons"), ("Tern", "14", "12"), ("Auk", "25", "96")
    cells = (
        (72 + 80 * x, 705 - 15 * y, c) for y, row in enumerate(rows) for x, c in enumerate(row)
    )
    more = [picture_of(placed(*cells))]
    picture_of(printed(NOTICE)).save(path := tmp_path / "a.tif", save_all=True, append_images=more)
    last = blocks_of(load_document(path, lambda: True))[-1]
    assert (last.text, last.page, last.ocr) == ("Boat: Auk; Crew: 25; Tons: 96", 2, True)


@needs_ocr
def test_a_picture_with_no_text_says_so_and_a_changed_one_is_read_again(tmp_path):
    picture_of("").save(path := tmp_path / "a.png")
    with pytest.raises(UnreadableFileError, match="finds no text"):
        load_document(path, lambda: True)
    picture_of(printed(NOTICE)).save(path)
    assert texts(load_document(path, lambda: True)) == [NOTICE]
