"""One look for every figure: one plot, one column wide, in Okabe and Ito's colour-blind palette.

Start with `new_plot` or a function of `rows` or `curves`, and add a `key` and `footnote` as needed.
Saving puts the title, key, plot and footnote one below the other, and makes room for the labels.
"""

import re
from collections.abc import Sequence
from io import StringIO
from pathlib import Path
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from icimark.report.figures.font import FONTS
from icimark.report.figures.lettering import FONT_SIZE, text_width, wrapped

BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, BLACK, GREY, PALE = "#E69F00", "#56B4E9", "#222222", "#999999", "#E8E8E8"
PALETTE = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, BLACK, GREY)
# Wherever accuracy is drawn, its colour says how far it can be believed.
HONEST, INDEPENDENT, SEEN, COMPARATOR = GREEN, BLUE, VERMILION, BLACK
DIVERGING = "RdBu"
# A line at chance, or at no effect.
GUIDE: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 0.7, "zorder": 0}

# Lengths are in points. At this width, a phone's 350 px show the text at 9 px.
WIDTH = 270
_MARGIN = 3
_POINTS_AN_INCH = 72

mpl.rcParams.update(
    {
        "font.size": FONT_SIZE,
        "font.family": FONTS,
        "text.parse_math": False,  # a dollar sign in a user's name is a dollar sign
        "figure.titlesize": "medium",
        "figure.labelsize": "medium",
        "axes.titlesize": "medium",
        "axes.titlelocation": "left",
        "axes.titley": 1.0,  # spares Matplotlib a search for a free place
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "axes.prop_cycle": cycler(color=PALETTE),
        "xtick.major.size": 2.5,
        "ytick.major.size": 2.5,
        "xtick.major.width": 0.6,
        "ytick.major.width": 0.6,
        "legend.frameon": False,
        "lines.linewidth": 1.2,
        "lines.markersize": 3.5,
        "savefig.dpi": 200,  # of rasterised layers
        "pdf.fonttype": 42,  # journals ask for an embedded font, and text that can be edited
        "svg.fonttype": "none",
        "svg.hashsalt": "icimark",
    }
)


def new_plot(height: float = 140, title: str = "") -> tuple[Figure, Axes]:
    """A figure whose plotting area is `height` points high. `title` says whose data it shows."""
    figure = Figure((WIDTH / _POINTS_AN_INCH, height / _POINTS_AN_INCH), dpi=_POINTS_AN_INCH)
    FigureCanvasSVG(figure)
    if title:
        figure.suptitle(wrapped(title, WIDTH - 2 * _MARGIN), x=_MARGIN / WIDTH, ha="left", va="top")
    return figure, figure.add_axes((0.15, 0, 0.8, 1))


def key(figure: Figure, handles: Sequence[Artist] = ()) -> None:
    """Set the key above the plot: to `handles`, or to everything that was drawn with a label."""
    figure.legends.clear()
    handles = handles or figure.axes[0].get_legend_handles_labels()[0]
    named = {wrapped(str(handle.get_label()), WIDTH - 30): handle for handle in handles}
    widths = [text_width(label) + 3 * FONT_SIZE for label in named]
    columns = len(named) if sum(widths) < WIDTH else max(1, int(WIDTH // max(widths)))
    spacing = {"handlelength": 1.5, "handletextpad": 0.5, "columnspacing": 1, "labelspacing": 0.3}
    if named:
        figure.legend(
            named.values(),
            named,
            loc="upper left",
            ncols=columns,
            borderpad=0,
            borderaxespad=0,
            **spacing,
        )


def footnote(figure: Figure, text: str) -> None:
    """Add a line below the plot, for a test's result or for a mark that the key cannot show."""
    lines = [figure.get_supxlabel(), wrapped(text, WIDTH - 2 * _MARGIN)]
    if text:
        figure.supxlabel("\n".join(filter(None, lines)), x=_MARGIN / WIDTH, ha="left", va="top")


def save_figure(figure: Figure, stem: Path, simulated: bool) -> None:
    """Write the PDF and the SVG, with no date in them."""
    lay_out(figure, simulated)
    Path(f"{stem}.svg").write_text(svg_of(figure), encoding="utf-8")
    figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})


def lay_out(figure: Figure, simulated: bool = False) -> None:
    """Narrow the plot until its labels fit, and make the figure as high as all its parts.

    This measures the text once. Matplotlib's layout engines do so again for every file.
    """
    if simulated:
        footnote(figure, "Simulated data")
    (axes,) = figure.axes
    inner, outer = axes.bbox.frozen(), axes.get_tightbbox(for_layout_only=True)
    assert outer is not None
    texts = {text.get_text(): text for text in figure.texts}
    title, note = texts.get(figure.get_suptitle()), texts.get(figure.get_supxlabel())
    legend = figure.legends[0] if figure.legends else None
    title_room, legend_room, note_room = (
        part.get_window_extent().height + 2 * _MARGIN if part else 0
        for part in (title, legend, note)
    )
    height = title_room + legend_room + outer.height + note_room + 2 * _MARGIN
    figure.set_figheight(height / _POINTS_AN_INCH)
    left = _MARGIN + inner.x0 - outer.x0
    right = _MARGIN + max(outer.x1 - inner.x1, FONT_SIZE)  # a tick label may yet reach the edge
    bottom = _MARGIN + note_room + inner.y0 - outer.y0
    axes.set_position(
        (left / WIDTH, bottom / height, 1 - (left + right) / WIDTH, inner.height / height)
    )
    if title:
        title.set_y(1 - _MARGIN / height)
    if legend:
        legend.set_bbox_to_anchor((_MARGIN / WIDTH, 1 - (_MARGIN + title_room) / height))
    if note:
        note.set_y((note_room - _MARGIN) / height)


def svg_of(figure: Figure) -> str:
    """A laid-out figure in half of Matplotlib's bytes, and in the reader's own sans-serif font."""
    file = StringIO()
    figure.savefig(
        file, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
    )
    svg = file.getvalue()

    def tag(match: re.Match[str]) -> str:
        text = re.sub(r'; font-family: [^;"]*| transform="rotate\(-0 [^"]*"', "", match[0])
        text = re.sub(r'<g id="[^"]*"', "<g", re.sub(r"\s+", " ", text))
        return text if text.startswith("<image") else re.sub(r"(\.\d\d)\d+", r"\1", text)

    svg = re.sub(r"<[^>]+>", tag, re.sub(r">\s+<", "><", svg[svg.index("<svg") :]))
    return svg.replace("<svg ", '<svg font-family="Arial, Helvetica, sans-serif" ', 1)
