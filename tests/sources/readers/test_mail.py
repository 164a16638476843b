import struct
from datetime import date
from email.message import EmailMessage

import pytest
from compressed_rtf import compress

from research.sources.readers import limits, member_bytes, read_bytes, read_isolated
from tests.sources.readers.containers import compound
from tests.sources.readers.files import paragraphs, read, refusal


def mail(body="We offer $25.", subject="Offer", **options):
    made = EmailMessage()
    made["From"], made["To"], made["Subject"] = "Sales <sales@example.org>", "buyer@example.org", subject
    made["Date"] = "Tue, 05 Mar 2024 23:30:00 -0800"
    made.set_content(body, **options)
    return made


def storage(offset, properties, inner=()):
    """Outlook's properties, by their numbers."""
    streams, listing = dict(inner), bytes(offset)
    for number, value in properties.items():
        kind = {str: 0x1F, bytes: 0x102, int: 0x3}[type(value)]
        listing += struct.pack("<HH4xQ", kind, number, value if kind == 0x3 else 0)
        if kind != 0x3:
            streams[f"__substg1.0_{number:04X}{kind:04X}"] = value.encode("utf-16-le") if kind == 0x1F else value
    return streams | {"__properties_version1.0": listing}


def test_a_mail_says_who_wrote_it_and_when():
    reading = read(mail().as_bytes(), "a.eml")
    assert (reading.title, reading.publisher, reading.published) == ("Offer", "Sales", date(2024, 3, 5))
    assert "To: buyer@example.org" in reading.text and reading.text.endswith("We offer $25.")


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-2", "windows-1250"])
@pytest.mark.parametrize("transfer", ["8bit", "base64", "quoted-printable"])
def test_a_mail_reads_the_same_however_it_was_sent(charset, transfer):
    reading = read(mail("Sprzedaż w Łodzi.", "Łódź", charset=charset, cte=transfer).as_bytes(), "a.eml")
    assert reading.title == "Łódź" and reading.text.endswith("Sprzedaż w Łodzi.")


def test_the_form_that_shows_what_is_struck_out_is_read():
    made = mail("Now $40 $25 for 106 cells.")
    made.add_alternative("<p>Now <s>$40</s> $25 for 10<sup>6</sup> cells.</p>", subtype="html")
    assert paragraphs(made.as_bytes(), "a.eml")[2:] == ["Now $25 for 10^6 cells."]


def test_quoted_lines_are_told_from_the_answer():
    assert paragraphs(mail("> Is it $9?\nNo.").as_bytes(), "a.eml")[2:] == ["> Is it $9?", "No."]


def test_attachments_are_files_of_their_own_and_a_bad_one_is_named():
    inner, outer = mail(subject="Terms"), mail()
    inner.add_attachment("Net 30 days.", filename="terms.txt")
    outer.add_attachment(inner)
    outer.add_attachment(b"broken", maintype="application", subtype="pdf", filename="scan.pdf")
    readings = read_isolated(data := outer.as_bytes(), "a.eml")
    assert [one.external_id for one in readings] == ["", "Terms.eml", "Terms.eml/terms.txt"]
    assert "scan.pdf was not read" in readings[0].gaps[0]
    assert member_bytes(data, "a.eml", "Terms.eml/terms.txt").strip() == b"Net 30 days."


def test_mails_within_mails_are_read_to_a_stated_depth():
    made = mail()
    for _ in range(limits.MAX_DEPTH + 2):
        inner, made = made, mail()
        made.add_attachment(inner)
    assert f"only {limits.MAX_DEPTH} deep" in read_bytes(made.as_bytes(), "a.eml")[0].gaps[0]


def test_an_encrypted_mail_says_so():
    sealed = b"Subject: Offer\nContent-Type: application/pkcs7-mime\n\nMIAG"
    assert "encrypted" in read(sealed, "a.eml").gaps[0]
    assert "not a mail" in refusal(b"Just some words.", "a.eml")


def test_outlook_mail_is_read_with_its_people_and_attachments():
    forwarded = {"__substg1.0_3701000D": storage(24, {0x37: "Terms", 0x1000: "Net 30 days."})}
    inner = {
        "__recip_version1.0_#00000000": storage(8, {0x3001: "Buying, North", 0x39FE: "buy@example.org", 0xC15: 1}),
        "__attach_version1.0_#00000000": storage(8, {0x3707: "Łódź.txt", 0x3701: b"Forty pumps."}),
        "__attach_version1.0_#00000001": storage(8, {0x3001: "Terms"}, forwarded),
    }
    data = compound(storage(32, {0x37: "Offer", 0xC1A: "Sales", 0x1000: "We offer $25."}, inner))
    first, *attached = read_bytes(data, "a.msg")
    assert (first.title, first.publisher) == ("Offer", "Sales")
    assert '"Buying, North" <buy@example.org>' in first.text and first.text.endswith("We offer $25.")
    assert {one.external_id: one.text.split("\n")[-1] for one in attached} == {
        "Łódź.txt": "Forty pumps.",
        "Terms.eml": "Net 30 days.",
    }


@pytest.mark.parametrize(
    "body",
    [
        {0x1013: b"<p>Now <s>$40</s> $25.</p>"},
        {0x1009: compress(rb"{\rtf1 Now {\strike $40} $25.}")},
        {0x1009: compress(rb"{\rtf1\fromhtml1 Now {\*\htmltag1 <s>}\htmlrtf x\htmlrtf0 $40{\*\htmltag1 </s>} $25.}")},
    ],
)
def test_outlook_mail_keeps_what_its_plain_text_loses(body):
    assert paragraphs(compound(storage(32, {0x1000: "Now $40 $25."} | body)), "a.msg") == ["Now $25."]


def test_an_ordinary_mail_under_outlooks_name_is_read():
    assert read(mail().as_bytes(), "a.msg").title == "Offer"
