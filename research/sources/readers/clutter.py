"""What systems and programs leave in a folder or an archive, and nobody means to have read."""

import re

# For one name of a path. The drop zone's script is given it too, so it keeps to what both languages read alike.
# "~$" is how Word and Excel mark a file as open.
CLUTTER = r"^(?:\.(?!\.?$)|~\$|(?:__macosx|thumbs\.db|desktop\.ini)$)"


def is_clutter(name: str) -> bool:
    return bool(re.search(CLUTTER, name, re.IGNORECASE))
