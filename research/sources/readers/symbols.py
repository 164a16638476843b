"""Letters that a symbol font draws as something else: in Symbol, "50 mg" shows as "50 μg"."""

from research.sources.readers.scripts import TICKED, UNTICKED

_FONTS = {name.lower(): name for name in ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")}
# Unicode's own forms of these are missing from most fonts, and hard to tell apart.
_MARKS = {
    "Wingdings": dict.fromkeys("xýþ", TICKED) | dict.fromkeys("opqr¨", UNTICKED) | {"ü": "✓", "û": "✗"},
    "Wingdings 2": dict.fromkeys("QRST", TICKED) | dict.fromkeys("£*", UNTICKED) | {"P": "✓", "O": "✗"},
}
_PRIVATE_PAGE = 0xF0  # where Windows keeps a symbol font's characters


def is_symbol_font(font: str) -> bool:
    return font.lower() in _FONTS


def as_drawn(text: str, font: str) -> str:
    if not (name := _FONTS.get(font.lower())):
        return text
    from mammoth.docx.dingbats import dingbats

    def drawn(letter: str) -> str:
        page, code = divmod(ord(letter), 256)
        if page not in (0, _PRIVATE_PAGE) or letter.isspace():
            return letter
        return _MARKS.get(name, {}).get(chr(code)) or chr(dingbats.get((name, code), code))

    return "".join(map(drawn, text))
