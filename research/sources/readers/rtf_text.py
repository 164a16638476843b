"""The letters that RTF's bytes and control words stand for, by the font and look in force."""

from contextlib import suppress
from dataclasses import dataclass

from striprtf.striprtf import charset_map, specialchars

from research.sources.readers.rtf_groups import Group, Word
from research.sources.readers.symbols import as_drawn, is_symbol_font

_LAYOUT = ("par", "sect", "page", "line", "tab", "row", "cell", "nestcell", "\n", "\r")
_SIGNS = {name: sign for name, sign in specialchars.items() if name not in _LAYOUT} | {"_": "-"}
_STRUCK = ("strike", "striked", "deleted")


@dataclass
class Look:
    font: int = 0
    rise: int = 0
    is_struck: bool = False
    is_hidden: bool = False
    is_for_rtf_only: bool = False  # in a mail that holds its HTML too
    stand_ins: int = 1  # how many bytes follow a Unicode letter, for programs that know none
    to_skip: int = 0


class Letters:
    def __init__(self, root: Group) -> None:
        stated = {one.name: one.number for one in root if isinstance(one, Word)}
        self.first_font = stated.get("deff", 0)
        self._encoding = f"cp{stated['ansicpg']}" if "ansicpg" in stated else "mac_roman" * ("mac" in stated)
        self._fonts: dict[int, tuple[str, str]] = {}
        for listing in root.within("fonttbl"):
            number, encoding = 0, ""
            for one in (part for entry in listing for part in (entry if isinstance(entry, Group) else [entry])):
                match one:
                    case Word("f", number):
                        encoding = ""
                    case Word("fcharset", charset) if charset > 2:
                        encoding = charset_map.get(charset, "")
                    case bytearray() if name := one.decode("latin-1").strip("; "):
                        self._fonts[number] = (name, encoding)

    def of(self, token: Word | bytearray, look: Look) -> str:
        """Also changes `look` as the token says."""
        font, encoding = self._fonts.get(look.font, ("", ""))
        if isinstance(token, bytearray):
            token, look.to_skip = token[look.to_skip :], max(look.to_skip - len(token), 0)
            for known in ("latin-1",) if is_symbol_font(font) else (encoding, self._encoding):
                with suppress(LookupError):
                    return as_drawn(token.decode(known or "unstated", "replace"), font)
            return token.decode("cp1252", "replace")
        name, number = token
        look.to_skip = look.stand_ins if name == "u" else 0
        match name:
            case "u":
                return as_drawn(chr(number % 0x10000), font)
            case "uc":
                look.stand_ins = max(number, 0)
            case "f":
                look.font = number
            case "plain":
                look.font, look.rise, look.is_struck, look.is_hidden = self.first_font, 0, False, False
            case "super" | "sub" | "nosupersub":
                look.rise = {"super": number, "sub": -number}.get(name, 0)
            case "up" | "dn":  # in half points; less than two points only evens out a line
                look.rise = (number >= 4) * (1 if name == "up" else -1)
            case "v":
                look.is_hidden = bool(number)
            case "htmlrtf":
                look.is_for_rtf_only = bool(number)
            case _ if name in _STRUCK:
                look.is_struck = bool(number)
        return _SIGNS.get(name, "")

    def plain(self, group: Group, look: Look | None = None) -> str:
        look = Look(**vars(look)) if look else Look(self.first_font)
        return "".join(self.plain(one, look) if isinstance(one, Group) else self.of(one, look) for one in group)
