import re


def on_one_line(html):
    """Without the line breaks and indents that the formatter gives templates."""
    return re.sub(r" *\n\s*", " ", re.sub(r"(?<=>)\n\s*|\n\s*(?=[<>])", "", html)).strip()
