from django.utils.translation import gettext as _

from research.text.words import printable_line


class Refused(Exception):
    """An action that cannot be done as asked. Its message, for the person, names the cause and the cure."""


def expect_line(text: str, longest: int) -> str:
    """What a person typed, on one line."""
    line = printable_line(text)
    if len(line) > longest:
        raise Refused(
            _("“%(start)s…” has %(length)d characters, and the most is %(most)d. Shorten it.")
            % {"start": line[:30], "length": len(line), "most": longest}
        )
    return line
