"""The fonts of a PDF. They come with Redraft, so a report looks the same on every machine."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path

import typst

_MAIN = "Noto Sans"
_EAST_ASIAN = {"ja": "JP", "zh": "SC", "ko": "KR"}
_TRADITIONAL = ("zh-tw", "zh-hk", "zh-hant")
_PROBE = b"""#set document(date: datetime(year: 2000, month: 1, day: 1))
#for character in json(bytes(sys.inputs.characters)) [#character ]"""


class FontError(ValueError):
    pass


@cache
def fonts_with(own_path: str) -> typst.Fonts:
    folders = [str(files(package)) for package in ("manimgx_fonts", "manimgx_fonts_cjk")]
    own = [str(Path(own_path).resolve().parent)] if own_path else []  # Typst takes only folders
    return typst.Fonts(include_system_fonts=False, font_paths=[*folders, *own])


def families(language: str, text: str, own_path: str) -> list[str]:
    """Best first. Han characters differ from country to country."""
    has_kana = any("ぁ" <= character <= "ヺ" for character in text)
    country = "TC" if language.startswith(_TRADITIONAL) else _EAST_ASIAN.get(language[:2], "JP" if has_kana else "SC")
    scripts = sorted(name for name in fonts_with("").families() if name.startswith(f"{_MAIN} ") and "CJK" not in name)
    return [_MAIN, *_own_family(own_path), f"{_MAIN} CJK {country}", *scripts]


def draws_all(text: str, own_path: str) -> bool:
    """An ordinary PDF takes a box for a missing character in silence, but an archival one is refused."""
    if text.isascii():
        return True
    characters = json.dumps(sorted(character for character in set(text) if character.isprintable()))
    try:
        typst.compile(
            _PROBE, font_paths=fonts_with(own_path), sys_inputs={"characters": characters}, pdf_standards="a-2b"
        )
    except typst.TypstError:
        return False
    return True


def _own_family(path: str) -> list[str]:
    if not path:
        return []
    file = Path(path).resolve()
    found = [font.family for font in fonts_with(path).fonts() if font.path == str(file)] if file.is_file() else []
    if not found:
        raise FontError(f"The PDF font {path} cannot be used. Give a TrueType or OpenType file, or none.")
    return found[:1]
