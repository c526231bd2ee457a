"""How wide a figure's text is, and where to break it.

Text is measured in DejaVu Sans, which is among the widest sans-serif fonts, so whichever a reader
has fits the same room.
"""

import re
from functools import cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from icimark.report.figures.font import FONTS

FONT_SIZE = 7  # the only size: a phone could not show a smaller one


def text_width(text: str) -> float:
    """In points, of the longest line."""
    return max(sum(map(_character_width, line)) for line in text.split("\n"))


def wrapped(text: str, width: float) -> str:
    """The whole text in lines of at most `width` points, broken between words where it can be."""
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in re.split(r"(?<=[ _/-])", paragraph):
            for piece in [word] if text_width(word.rstrip(" ")) <= width else word:
                if lines[-1] and text_width(lines[-1] + piece.rstrip(" ")) > width:
                    lines.append("")
                lines[-1] += piece
    return "\n".join(line.rstrip(" ") for line in lines)


@cache
def _character_width(character: str) -> float:
    # Two bars around it make the width that of the character and its spacing, not of its ink.
    font = FontProperties(family=FONTS, size=FONT_SIZE)
    wide, narrow = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{character}|", "||")
    )
    return wide - narrow
