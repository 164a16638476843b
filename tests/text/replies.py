"""What a writer might reply, and the blocks that a check would make of it."""

from dataclasses import replace

from research.drafts.draft import State
from research.drafts.reply import read_markdown

SOURCE_WORDS = [
    *["[0, 1]", "[9-21]", "x[0]", "x[12]", "【3】", "list[int]", "[project]", "<class>", "handlers[name](event.data)"],
    *["https://api.example.org/v2/rates", "https://example.org/a_(b)?c=__d__&e=1", "doi:10.1000/xyz123"],
    *["__init__", "obj.__dict__", "_private_", "snake_case", "**kwargs", "*args", "40*30*25", "2**10", "src/*.py"],
    *["C:\\Users\\_me", "\\\\server\\share", "\\d+\\.\\d+", "\\(\\d{3}\\)", "$5", "$$", "a|b", "&amp;"],
]
TABLE = "| Kind | Cost | Noise | Note |\n|-|-|-|-|\n| Air | 11,000 euros<br>installed [F1] | Quiet [F2] | None |"
STEPS = """
1. **Survey.** Measure the rooms. Sales rose by 12% [F1].
   - Walls
   - Windows

   Mind the frost.
1. Set the control:
   ```python
   if cold:

       heat(rooms[1])
   ```
1. Wait.
"""


def checked(markdown, quotes, evidence=""):
    """`quotes` gives each label's quote id. What cites is supported or inferred, and the rest is advice."""

    def check(claim):
        cites, *cell_cites = (tuple(map(quotes.get, own)) for own in (claim.cites or claim.premises, *claim.cell_cites))
        state = State.ANALYSIS if claim.premises else State.SUPPORTED if cites else State.ADVICE
        return replace(claim, cites=cites, cell_cites=tuple(cell_cites), premises=(), state=state)

    return [block.map_claims(check) for block in read_markdown(markdown, evidence)]
