"""The font of all figures: DejaVu Sans, which comes with Matplotlib.

Matplotlib cuts the font down anew for each PDF, and with its 6,000 glyphs that takes longer than
drawing. So the usual characters come from a small copy, and only others from the whole font.
"""

import atexit
import shutil
import tempfile
from pathlib import Path

from fontTools import subset
from matplotlib import font_manager

_WHOLE, _SMALL = "DejaVu Sans", "DejaVu Sans Latin"
_USUAL = [*range(0x20, 0x100), *map(ord, "–−†‘’“”≤≥")]
_NAME_RECORDS = {1: _SMALL, 4: _SMALL, 6: _SMALL.replace(" ", ""), 16: _SMALL}  # by OpenType's ids


def _add_small_copy() -> None:
    options = subset.Options(hinting=False, legacy_kern=True, notdef_outline=True, name_IDs=["*"])
    options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH"]  # `kern` keeps the kerning
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with subset.load_font(font_manager.findfont(_WHOLE), options) as font:
        subsetter = subset.Subsetter(options)
        subsetter.populate(unicodes=_USUAL)
        subsetter.subset(font)
        for record in font["name"].names:
            record.string = _NAME_RECORDS.get(record.nameID, record.string)
        font.save(file := Path(folder, "latin.ttf"))
    font_manager.fontManager.addfont(file)


_add_small_copy()
FONTS = [_SMALL, _WHOLE]  # a character comes from the first that has it
