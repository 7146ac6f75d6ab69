from email.message import EmailMessage

import pytest

from tests.formats.samples import blocks_of, docx, pdf, printed, texts, titles, word_paragraph

BODY = "The café opens at 9."


def message(subject="Fête", body=BODY, **encoding):
    mail = EmailMessage()
    mail["From"], mail["Date"] = "Zoë <z@example.org>", "Tue, 04 Mar 2025 09:12:00 +0000"
    mail["Subject"] = subject
    mail.set_content(body, **encoding)
    return mail


def attach(mail, name, data):
    mail.add_attachment(data, maintype="application", subtype="octet-stream", filename=name)
    return mail


@pytest.mark.parametrize("cte", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
def test_a_message_is_decoded(load, cte, charset):
    document = load(bytes(message(cte=cte, charset=charset)), "a.eml")
    assert document.title == "Fête"
    assert texts(document) == [
        "From: Zoë <z@example.org>; Date: Tue, 04 Mar 2025 09:12:00 +0000; Subject: Fête",
        BODY,
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_message_with_raw_accents_and_an_unknown_character_set_is_read(load, encoding):
    source = f"Subject: Fête\r\n du port\r\nContent-Type: text/plain; charset=x\r\n\r\n{BODY}"
    assert texts(load(source.encode(encoding), "a.eml")) == ["Subject: Fête du port", BODY]


def test_of_two_versions_the_richer_is_read_once(load):
    mail = message(body="Boat Tons Tern 12")
    table = "<table><tr><th>Boat<th>Tons<tr><td>Tern<td>12</table>"
    mail.add_alternative(table, subtype="html")
    assert texts(load(bytes(mail), "a.eml"))[1:] == ["Boat | Tons", "Boat: Tern; Tons: 12"]


def test_a_quoted_sentence_is_whole_and_marked(load):
    mail = message(body="Yes.\n\n> Will the boat come in\n> before noon?\n")
    assert texts(load(bytes(mail), "a.eml"))[1:] == ["Yes.", "> Will the boat come in before noon?"]


def test_attachments_are_read_and_named_and_a_bad_one_is_reported(load):
    mail = attach(message(), "../../fees.pdf", pdf(printed("Fog."), printed("It costs 40.")))
    attach(attach(mail, "cut.docx", b"PK\x03\x04"), "note.docx", docx(word_paragraph("Sea.")))
    document = load(bytes(mail), "a.eml")
    places = {block.text: block.place for block in blocks_of(document)}
    assert (places["It costs 40."], places["Sea."]) == ("../../fees.pdf, page 2", "note.docx")
    assert document.unread == (
        "Attachment cut.docx: It is damaged; replace it with a complete copy.",
    )


def test_a_forwarded_message_is_read(load):
    mail = message("Fwd", "See below.")
    mail.add_attachment(message())
    assert texts(load(bytes(mail), "a.eml"))[-1] == BODY


def test_attachments_inside_attachments_stop_at_the_limit(load):
    mail = message()
    for _ in range(7):
        mail = attach(message(), "a.eml", bytes(mail))
    assert "limit of 5 attachments" in load(bytes(mail), "a.eml").unread[0]


@pytest.mark.parametrize("name", ["a.mbox", "Inbox"])
def test_each_message_of_a_mailbox_is_a_chapter(load, name):
    mails = message(), message("Oil", "From 9:00 we sell oil.\n\n>From here on it is dear.")
    separator = b"From z@example.org Tue Mar  4 09:12:00 2025\n"
    document = load(b"\n".join(separator + bytes(mail) for mail in mails), name)
    assert titles(document) == ["Fête", "Oil"]
    assert texts(document)[-2:] == ["From 9:00 we sell oil.", "From here on it is dear."]
    assert blocks_of(document)[-1].place == "Zoë, 04 Mar 2025"


def test_a_saved_page_is_read_without_its_pictures(load):
    page = message(body=f"<title>Quay</title><p>{BODY}", subtype="html", cte="quoted-printable")
    page.add_related(b"\x89PNG", maintype="image", subtype="png")
    document = load(bytes(page), "a.mhtml")
    assert (document.title, texts(document), document.unread) == ("Quay", [BODY], ())


@pytest.mark.parametrize("line_end", [b"\r", b"\r\n", b" \t\n"])
def test_a_message_is_the_same_with_any_line_end(load, line_end):
    mail = message(body=f"{BODY} " * 9, cte="quoted-printable")
    source = bytes(attach(mail, "oil.txt", b"Oil is low."))
    assert load(source.replace(b"\n", line_end), "a.eml") == load(source, "a.eml")


def test_only_the_first_few_bad_attachments_are_listed(load):
    mail = message()
    for number in range(25):
        attach(mail, f"{number}.docx", b"broken")
    unread = load(bytes(mail), "a.eml").unread
    assert unread[9].startswith("Attachment 9.docx")
    assert unread[10:] == ("And 15 more of its parts were not read.",)
