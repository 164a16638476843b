"""The words of a text that are its writer's own: not those of names, titles, code or addresses."""

import re
from collections import Counter
from typing import NamedTuple

# Words that frame a question, and are seldom part of a name. Statistics alone fail on a handful of words.
_FRAMING = {
    "en": "is are was were be been do does did has have had can could should would will what which who whom whose when "
    "where why how it its this that these we our you my i not than about between with from compare explain summarise "
    "summarize list describe tell give write find",
    "de": "ist sind war waren wird werden wurde hat haben kann können soll sollte sollten was wer wie wo wann warum "
    "welche welcher welches es ich wir nicht über zwischen mit sich gibt vergleiche erkläre fasse",
    "fr": "est sont était ont peut faut que qu qui quoi quel quelle quels quelles comment pourquoi quand où combien il "
    "elle ce nous pas avec entre dans comparez expliquez résumez résume",
    "es": "es son está están fue tiene puede qué que quién cuál cuáles cómo cuándo dónde cuánto se entre con sobre "
    "compara explica resume",
    "pt": "é são está estão foi tem pode que quem qual quais como quando onde quanto não entre com sobre explique",
    "it": "è sono ha hanno può che chi cosa cos quale quali qual come quando dove perché quanto non tra con confronta "
    "spiega riassumi",
    "nl": "is zijn was wordt heeft hebben kan moet wat wie welke hoe waar wanneer waarom niet tussen met vergelijk",
    "ru": "кто что чем какой какая какие почему где когда это сравни объясни",
}
# These stand within names too: "Bank of the West", "Banco de la Nación".
_JOINING = {
    "en": "the a an of and or in on for to at by",
    "de": "der die das den dem des ein eine einer und oder in im von vom für zu zur zum auf bei",
    "fr": "le la les l un une de d du des et ou en à au aux pour sur par",
    "es": "el la los las un una de del y o en a al para por",
    "pt": "o a os as um uma de do da dos das e ou em no na para por",
    "it": "il lo la l i gli le un una di del della dei e o in a per da",
    "nl": "de het een van en of in op voor te",
}
FRAMES, JOINS = ({code: set(words.split()) for code, words in table.items()} for table in (_FRAMING, _JOINING))
_TECHNICAL = re.compile(r"```.*?```|`[^`]*`|(?<![!-~])[!-~]*(?:://|[a-z]{2}\.[a-z]{2}|[_@=\\]|\w\()[!-~]*", re.DOTALL)
_QUOTED = re.compile(
    r"\"[^\"]*\"|„[^“”]*[“”]|“[^”]*”|«[^»]*»|"
    r"「[^」]*」|『[^』]*』|《[^》]*》|(?<!\w)['‘*][^'’*]+['’*](?!\w)"
)
LATIN = "a-zA-ZÀ-ÖØ-öø-ɏḀ-ỿ"
_WORD = re.compile(rf"[{LATIN}]+|[^\s\d!-~\xa0-ɏ\u2000-\u206f\u3000-\u3004\u3008-\u303f\uff00-\uff20]+|[.!?:\n]")


class Word(NamedTuple):
    text: str
    opens: bool  # a sentence, where a capital says nothing

    @property
    def is_capitalised(self) -> bool:
        return self.text != self.text.lower()

    @property
    def is_latin(self) -> bool:
        return bool(re.match(f"[{LATIN}]", self.text))


def prose_of(text: str) -> str:
    """Without code and addresses, and without quotations unless there is nothing else."""
    prose = _TECHNICAL.sub(" ", text)
    unquoted = _QUOTED.sub(" ", prose)
    return unquoted if words_of(unquoted) else prose


def words_of(text: str) -> list[Word]:
    tokens = _WORD.findall(text)
    return [Word(t, before in ".!?:\n") for before, t in zip([".", *tokens], tokens, strict=False) if t not in ".!?:\n"]


def outside_names(words: list[Word]) -> list[Word]:
    """A name is a run of capitalised words, with whatever small words join them."""
    own: list[Word] = []
    joints: list[Word] = []
    in_name = False
    for word, following in zip(words, [*words[1:], Word("", True)], strict=False):
        small = word.text.lower()
        stands_alone = following.text and not following.is_capitalised
        if word.opens:
            own, joints, in_name = own + joints, [], False
        if word.is_capitalised and not (word.opens and (stands_alone or votes_of([small], FRAMES))):
            joints, in_name = [], True
        elif in_name and votes_of([small], JOINS):
            joints.append(word)
        else:
            own, joints, in_name = [*own, *joints, word], [], False
    return own + joints


def votes_of(words: list[str], vocabularies: dict[str, set[str]]) -> Counter[str]:
    return Counter(code for word in words for code, vocabulary in vocabularies.items() if word in vocabulary)
