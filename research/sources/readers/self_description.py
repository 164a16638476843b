"""A paged document's title and date, from what it says: its properties are often a program's, or a printout's."""

import re
from dataclasses import replace
from datetime import date

from research.sources.readers.headers import stated_title
from research.sources.readers.stated_dates import DATE, stated_date
from research.sources.reading import Reading

_OPENING = 5000
_FORM = re.compile(r"(?im)(?:^|^# |\d )FORM (\d{1,2}-[A-Z]{1,2}(?:/A)?|[SF]-\d{1,2})\b")
_REGISTRANT = re.compile(r"(?im)^(?:# )?(\w.*?)\s*(?:# )?\(\s*exact name of (?:the )?(?:registrant|issuer)")
_PERIOD = re.compile(
    rf"(?i:\bfor the ((?:fiscal |financial |quarterly |half[- ])?(?:year|period|quarter|\w+ months) end(?:ed|ing)))"
    rf":?\s+({DATE})"
)
_EVENT = re.compile(rf"(?i:date of report)[^:]{{0,60}}:?\s*({DATE})")
_COMPANY = re.compile(
    r"(?:[A-Z\d][\w&.'’-]*,? (?:(?:&|and|of) )?){1,5}?"
    r"(?:(?:Co\., )?(?i:inc|corp|ltd)\b\.?"
    r"|(?i:corporation|incorporated|company|limited|plc|llc|gmbh)\b|AG\b|SE\b|[NS]\.[VA]\.)"
)
_NO_TITLE = re.compile(
    r"(?i)(?:table of )?contents|index|(?:strictly |private (?:and|&) )?confidential|draft|abstract|introduction"
    r"|(?:news|press|media) release|for immediate release|(?:exhibit|page|chapter) [\d.]+"
)
_LONGEST = 200


def self_described(reading: Reading, title_property: str = "") -> Reading:
    pages = [*reading.page_starts, len(reading.text)]
    opening = reading.text[: min(next((start for start in pages if start > 300), _OPENING), _OPENING)]
    title = _filing_title(opening) or _title(reading, opening, stated_title(title_property))
    return replace(reading, title=title, published=stated_date(opening, reading.text) or _event_date(opening))


def _filing_title(opening: str) -> str:
    """The cover of a regulator's form gives its largest type to the regulator, and labels who files and for when."""
    if not (form := _FORM.search(opening)):
        return ""
    if registrant := _REGISTRANT.search(opening):
        name = re.sub(r"(?i)^.*(?:file (?:number|no)\W*[\d-]+|_{3,})\W*", "", registrant[1]).strip()
    else:
        lines = (line.removeprefix("# ") for line in opening[form.end() :].splitlines())
        name = next(filter(_COMPANY.fullmatch, lines), "")
    if not name:
        return ""
    when = _period(opening) or (f"of {event[1]}" if (event := _EVENT.search(opening)) else "")
    return f"{name} Form {form[1].upper()} {when}".strip()


def _event_date(opening: str) -> date | None:
    return stated_date(event[1], "") if (event := _EVENT.search(opening)) else None


def _period(opening: str) -> str:
    period = _PERIOD.search(opening)
    return f"for the {period[1].lower()} {' '.join(period[2].split()).replace(' ,', ',')}" if period else ""


def _title(reading: Reading, opening: str, title_property: str) -> str:
    """The property counts if the page bears it out. A title such as "Annual report" gains its company and period."""
    words = re.findall(r"\w+", title_property.casefold())
    is_borne_out = len(words) > 1 and " ".join(words) in " ".join(re.findall(r"\w+", opening.casefold()))
    heading = _largest_heading(reading, opening)
    title = title_property if is_borne_out and len(title_property) >= len(heading) / 2 else heading
    if not title:
        return title_property if len(re.findall(r"[^\W\d_]{3,}|[^\x00-\u2e7f]", title_property)) > 1 else ""
    if re.search(r"(?i)\b(?:report|accounts|statements|results)\b", title):
        company = _COMPANY.search(opening[:600])
        if company and company[0].split()[0].casefold().rstrip(",") not in title.casefold():
            title = f"{company[0]}: {title}"
        if not re.search(r"(?:19|20)\d\d", title):
            title = f"{title} {_period(opening[:1000])}".strip()
    return title


def _largest_heading(reading: Reading, opening: str) -> str:
    """With the headings of its size that follow it at once, since a title is often broken over lines."""
    heights = {region.start: region.box[3] - region.box[1] for region in reading.regions[:400] if region.box}
    found = [
        (match, heights.get(match.start(1), 0))
        for match in re.finditer(r"(?m)^# (.+)", opening[:1500])
        if not _NO_TITLE.fullmatch(match[1]) and not re.fullmatch(DATE, match[1])
    ]
    largest = max((height for _, height in found), default=0)
    title, end = "", 0
    for match, height in found:
        if height > 0.95 * largest and (not title or (match.start() == end + 2 and len(title) < _LONGEST)):
            title, end = f"{title} {match[1]}".strip(), match.end()
    return title
