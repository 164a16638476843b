"""The forms under which one word or number is searched for: stems, other spellings and plain digits."""

import re
import threading
import unicodedata

import Stemmer

# Snowball's stemmers. A script tells its own; a word in Latin letters needs its text's language.
_BY_SCRIPT = {"CYRILLIC": "ru", "ARABIC": "ar", "GREEK": "el", "DEVANAGARI": "hi", "TAMIL": "ta", "ARMENIAN": "hy"}
STEMMED_LANGUAGES = (
    *("ca", "cs", "da", "de", "es", "et", "fi", "fr", "hu", "id"),
    *("it", "lt", "nl", "no", "pl", "pt", "ro", "sv", "tr"),
)
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670]")
_UNMARKED = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i", "ی": "ي", "ک": "ك"})
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_AMERICAN = [
    (re.compile(british), american)
    for british, american in {
        r"(?<=...[iy])s(?=(e[drs]?|ers|ing|ations?|ational)$)": "z",
        r"(?<=...)our(?=(s|e[dr]|ers|ing|abl[ey]|ites?|al|hoods?|ful|less)?$)": "or",
        r"(?<=..[tb])re(?=s?$)": "er",
        r"(?<=(def|off|lic))ence(?=s?$)": "ense",
        r"(?<=..log)ue(?=s?$)|(?<=gram)me(?=s?$)": "",
        r"(?<=[a-z])[ao]e(?=[dmst][a-z]{2})": "e",
    }.items()
]
# Arabic's and Hebrew's "and", "the" and "in" are written as part of the next word.
_ATTACHED = re.compile("^(?:[وف]?(?:[بك]?ال|لل)|و|[ובכלמש]?ה|[ובלמ])(?=...)")
_THOUSANDS = {
    mark: re.compile(rf"[1-9]\d{{0,2}}(?:[{mark}]\d\d)*(?:[{mark}]\d{{3}})+(?:[{point}]\d+)?")
    for mark, point in {",": ".", ".": ",", "'": ".,"}.items()
}
_stemmers = threading.local()  # one may not be shared


def fold(text: str) -> str:
    """Without case, accents and vowel points."""
    if text.isascii():
        return text.lower()
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_UNMARKED)


def word_forms(word: str, languages: tuple[str, ...]) -> list[str]:
    """The first does not depend on `languages`."""
    lower = word.casefold()
    script = "" if word.isascii() else unicodedata.name(word[0], "").partition(" ")[0]
    if script not in ("", "LATIN"):
        bare = fold(lower) if script in ("ARABIC", "HEBREW") else lower
        spellings = [bare, _ATTACHED.sub("", bare)]
        return [fold(_stem(one, _BY_SCRIPT[script]) if script in _BY_SCRIPT else one) for one in spellings]
    american = plain = fold(lower)
    for british, ending in _AMERICAN:
        american = british.sub(ending, american)
    stems = [_stem(spelling, "en") for spelling in (plain, american, fold(lower.translate(_SPELLED_OUT)))]
    return [*stems, *(f"{fold(_stem(lower, code))}_{code}" for code in languages if code in STEMMED_LANGUAGES)]


def is_foreign_stem(form: str) -> bool:
    return form.partition("_")[2] in STEMMED_LANGUAGES


def number_forms(number: str) -> list[str]:
    """Digits with no grouping, and a point before decimals. "1.250" may mean two things, and has both forms."""
    number = "".join(str(unicodedata.decimal(character, character)) for character in number)
    mark = next((mark for mark, grouped in _THOUSANDS.items() if grouped.fullmatch(number)), "")
    plain = number.replace(mark, "").replace(",", ".").replace("'", ".")
    forms = [number, plain] if mark == "." and len(plain) + 1 == len(number) and "," not in number else [plain]
    return [*forms, re.sub(r"^0+(?=\d+$)|\.00$", "", plain)]


def _stem(word: str, language: str) -> str:
    stemmers = vars(_stemmers)
    if language not in stemmers:
        stemmers[language] = Stemmer.Stemmer(language, 0)
    return str(stemmers[language].stemWord(word)) or word
