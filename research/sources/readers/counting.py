"""The number of a clause or a list's item, in the styles that Word and HTML name."""

from string import ascii_lowercase

STYLE_OF_FIRST = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_ALPHABETS = {
    "letter": ascii_lowercase,
    "alpha": ascii_lowercase,
    "latin": ascii_lowercase,
    "russian": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "aiueo": "アイウエオカキクケコサシスセソタチツテトナニヌネノ",
    "iroha": "イロハニホヘトチリヌルヲワカヨタレソツネナラム",
    "ganada": "가나다라마바사아자차카타파하",
    "circle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
}
_SPELLED = {"cardinaltext": "en", "chinesecounting": "zh", "taiwanesecounting": "zh", "japanesecounting": "ja"}
_LARGEST = 3999


def counted(number: int, style: str) -> str:
    """`style` is such as "lowerRoman" or "upper-alpha". An unknown one is written in digits."""
    style = style.lower()
    written = _written(number, style) if 0 < number <= _LARGEST else str(number)
    return written.upper() if "upper" in style else written


def _written(number: int, style: str) -> str:
    if "roman" in style:
        letters = ""
        for letter, value in _ROMAN.items():
            times, number = divmod(number, value)
            letters += letter * times
        return letters
    for name, alphabet in _ALPHABETS.items():
        if name in style:
            rounds, place = divmod(number - 1, len(alphabet))
            if rounds and "-" in style:  # after "aa", HTML has "ab" and Word has "bb"
                return _written(rounds, style) + alphabet[place]
            return alphabet[place] * (rounds + 1)
    if language := _SPELLED.get(style.removesuffix("thousand")):
        from unicode_rbnf import RbnfEngine

        return RbnfEngine.for_language(language).format_number(number).text.capitalize()
    return f"{number:02}" if "zero" in style else str(number)
