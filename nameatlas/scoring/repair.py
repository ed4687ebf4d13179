"""Repairing mojibake, HTML entities and LaTeX accents in names. Plain SQL can't, and gives such a cell no score."""

import re
from contextlib import suppress

_LONGEST_CELL = 1000  # the libraries take long over a whole page, and scoring reads only its start


def repaired_text(cell: str) -> str:
    """What can't be repaired stays damaged, and so gets no score."""
    import ftfy
    from pylatexenc.latex2text import LatexNodes2Text

    text = ftfy.fix_text(cell[:_LONGEST_CELL], unescape_html=True)
    if re.search(r"\\[^ ]", text):
        # LaTeX would drop a bare & and all that follows a %.
        with suppress(IndexError, TypeError, ValueError):
            return LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)[&%]", r"\\\g<0>", text))
    return text
