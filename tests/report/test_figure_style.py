"""What every figure gets from the shared style: whole labels, room for them, and a key."""

import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import plotted
from icimark.report.figures import rows, style
from icimark.report.figures.curves import kaplan_meier_plot
from icimark.report.figures.lettering import FONT_SIZE, text_width, wrapped
from icimark.stats.kaplan_meier import kaplan_meier

LABELS = ["Gide", "a_long_name_that_a_user_gave_to_a_cohort, with more words (n = 12)", "W" * 50]


def forest():
    marks = [rows.Mark("Unseen"), rows.Mark("Unseen"), rows.Mark("Training", style.SEEN, "D")]
    return rows.forest_plot(
        LABELS,
        [[0.7, 0.5, 0.9]] * 3,
        0.5,
        "AUC",
        marks,
        title="A long title " * 9,
        columns={"AUC (95% CI)": ["0.70 (0.50–0.90)"] * 3},
        groups=["Melanoma", "Melanoma", "A cancer with a very long name " * 4],
    ).figure


def heat_map():
    values = pd.DataFrame([[-2, 0], [np.nan, 2], [0, 0]], LABELS, ["CD8 T cells", "B cells"])
    return rows.heat_map(values, [-1, 1], missing="too few patients").figure


def survival():
    days, died = pd.Series([30.0, 200, 400, 800]), pd.Series([True, False, True, False])
    curves = [kaplan_meier(days[start:], died[start:]).assign(group=start) for start in (0, 2)]
    table = pd.concat(curves).assign(
        endpoint="os", group=lambda rows: rows["group"].map({0: "low", 2: "high"})
    )
    return kaplan_meier_plot(table, {"high": style.BLUE, "low": style.VERMILION}, "Four patients")


@pytest.mark.parametrize("label", LABELS)
def test_wrapping_loses_nothing(label):
    lines = wrapped(label, 60)
    assert text_width(lines) <= 60
    assert "".join(lines.split()) == "".join(label.split())


@pytest.mark.parametrize("draw", [forest, heat_map, survival])
def test_no_text_is_clipped_or_overlaps_or_is_too_small_for_a_phone(draw):
    figure = draw()
    style.footnote(figure, "A note that is too long for one line. " * 3)
    style.lay_out(figure)
    figure.draw_without_rendering()
    hidden = set() if (axis := figure.axes[0].yaxis).get_visible() else set(axis.findobj(Text))
    texts = [t for t in figure.findobj(Text) if t.get_text() and t.get_visible()]
    boxes = [text.get_window_extent() for text in texts if text not in hidden]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(a.padded(-0.3).overlaps(b.padded(-0.3)) for a, b in combinations(boxes, 2))
    assert {text.get_fontsize() for text in texts} == {FONT_SIZE}
    assert FONT_SIZE * 350 / figure.bbox.width >= 9


def test_every_kind_of_mark_has_a_key():
    assert plotted.key(forest()) == ["Unseen", "Training"]
    assert plotted.key(heat_map()) == ["below −1", "−1 to 1", "1 or more", "too few patients"]


def test_numbers_at_risk_are_those_still_followed_at_each_tick():
    (axes,) = survival().axes
    assert list(axes.get_xticks()) == [0, 6, 12, 18, 24]
    assert [text.get_text() for text in axes.texts] == ["Number at risk", *"22211", *"43211"]


def test_a_figure_is_drawn_once_a_file_in_no_particular_font(tmp_path):
    figure, axes = style.new_plot(title="<b> costs $1.23456")
    axes.plot([0, 1])
    draws = []
    figure.canvas.mpl_connect("draw_event", draws.append)
    style.save_figure(figure, tmp_path / "figure", simulated=True)
    assert len(draws) == 2
    svg = (tmp_path / "figure.svg").read_text()
    assert "DejaVu" not in svg
    assert {"<b> costs $1.23456", "Simulated data"} <= set(ElementTree.fromstring(svg).itertext())
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("name", "fonts"),
    [("Padrón † −0.1", {b"DejaVuSansLatin"}), ("IFN-γ, Жук", {b"DejaVuSansLatin", b"DejaVuSans"})],
)
def test_a_pdf_embeds_the_small_font_and_the_whole_one_if_it_must(tmp_path, name, fonts):
    style.save_figure(rows.bar_plot([name], [-1], "Change").figure, tmp_path / "figure", False)
    pdf = (tmp_path / "figure.pdf").read_bytes()
    assert b"/FontFile2" in pdf
    assert set(re.findall(rb"DejaVuSans\w*", pdf)) == fonts
    assert name in (tmp_path / "figure.svg").read_text(encoding="utf-8")
