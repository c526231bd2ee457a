"""The demo's report, sent alone and opened offline in a real browser."""

import json
import re
from io import StringIO

import pandas as pd
import pytest

import browser
from icimark.core.tables import read_table
from icimark.report.contents import SECTIONS
from icimark.report.glossary import TERMS


@pytest.fixture(scope="module")
def opened(demo, tmp_path_factory):
    with browser.alone(demo / "report.html", tmp_path_factory.mktemp("alone")) as page:
        yield page


@pytest.fixture
def page(opened):
    opened.emulate_media(media="null")
    opened.set_viewport_size(browser.DESK)
    opened.goto(opened.url.partition("#")[0])
    return opened


def test_it_has_every_section_and_figure_and_no_dead_link(page):
    sections = page.eval_on_selector_all("#whole h2", "headings => headings.map(h => h.id)")
    assert sections == [*(name for name in SECTIONS if name != "claims"), "methods", "glossary"]
    browser.unfold(page)
    assert page.locator("img").count() > 20
    assert browser.dead_links(page) == []
    assert page.locator(".too-large").count() == 0
    anchors = page.eval_on_selector_all("#whole .item", "items => items.map(item => item.id)")
    assert all(anchors)
    assert len(set(anchors)) == len(anchors)


def test_the_first_screen_of_a_desk_and_of_a_phone_has_the_answer(page, demo):
    headline = (demo / "findings.txt").read_text(encoding="utf-8").splitlines()[0]
    assert headline == f"Simulated data. {page.inner_text('.headline')}"
    assert page.locator("main > *").first.inner_text().startswith("Simulated data")
    for screen in (browser.DESK, browser.PHONE):
        page.set_viewport_size(screen)
        for part in (".headline", ".key", ".answers dd"):
            assert page.locator(part).first.bounding_box()["y"] < screen["height"] - 100


def test_a_term_is_explained_where_it_stands_and_has_one_name(page):
    page.locator(".key a.term").click()
    assert TERMS["auc"].meaning in page.get_by_role("tooltip").inner_text()
    assert page.evaluate("scrollY") == 0
    browser.unfold(page)
    figures = page.eval_on_selector_all("img", "all => all.map(i => decodeURIComponent(i.src))")
    labels = re.findall(r">([^<]+)</text>", "".join(figures))
    text = "\n".join([page.inner_text("#whole"), *labels])
    assert (
        re.findall(r".{0,40}(?:\bSD\b|\b[Hh]onest|[Nn]ested AUC|(?<!\()\bSKCM\b).{0,40}", text)
        == []
    )


def test_a_table_is_saved_whole_and_marked_as_simulated(page, demo):
    item = browser.go_to(page, "performance-by-cohort")
    name, text = browser.saved_by(item.get_by_role("button", name="Save table"))
    saved = pd.read_csv(StringIO(text), sep="\t")
    assert name == "simulated_performance-by-cohort.tsv"
    assert len(saved) == int(item.locator("table").get_attribute("data-rows")) > 100
    assert saved["simulated"].all()
    assert page.locator("#whole .tools .tag").count() == page.locator("#whole .anchor").count()
    own = saved.query("model == 'pairs' and timepoint == 'pre'").set_index("cohort")["auc"]
    expected = read_table(demo, "performance").query("model == 'pairs' and timepoint == 'pre'")
    assert own.dropna().to_dict() == expected.set_index("cohort")["auc"].dropna().to_dict()


@pytest.mark.parametrize("kind", ["section", "details"])
def test_a_figure_is_saved_as_the_vector_file_with_its_data(page, demo, kind):
    anchor = page.locator(f".part:has(#survival) {kind}.figure").first.get_attribute("id")
    item, stem = browser.go_to(page, anchor), demo / "figures" / anchor.replace("-", "/", 1)
    for label, ending in (("Save figure", ".svg"), ("Save data", ".tsv")):
        name, text = browser.saved_by(item.get_by_role("button", name=label))
        assert name == f"simulated_{anchor}{ending}"
        assert text == stem.with_suffix(ending).read_text(encoding="utf-8")


def test_the_settings_and_the_page_on_signatures_are_saved_from_it(page, demo):
    for label, file in (
        ("Save the settings", "settings.json"),
        ("Save validation", "validation.html"),
    ):
        _, text = browser.saved_by(page.get_by_role("button", name=label))
        assert text == (demo / file).read_text(encoding="utf-8")
    assert json.loads((demo / "settings.json").read_text())["seed"] == 0


def test_a_table_sorts_and_filters_all_its_rows(page, demo):
    item = browser.go_to(page, "performance-by-cohort")
    item.get_by_role("button", name="AUC", exact=True).click()
    lowest = read_table(demo, "performance")["auc"].min()
    item.locator("tbody tr").first.get_by_text(f"{lowest:.2f} (").wait_for()
    item.get_by_role("searchbox").fill("planted_process sim_tables")
    item.locator("tbody tr").nth(1).wait_for(state="detached")
    assert item.locator("tbody tr").get_attribute("data-model") == "planted_process"


def test_a_cohorts_view_has_its_facts_and_its_own_rows(page):
    page.locator("#cohorts-overview").get_by_role("link", name="Simulated GEO series").click()
    view = browser.go_to(page, "cohort-sim_geo")
    assert not page.is_visible("#whole")
    for fact in ("melanoma", "Therapy", "Credit", "Quality of the inputs"):
        assert fact in view.inner_text()
    cohorts = view.locator("tr[data-cohort]").evaluate_all(
        "rows => rows.map(r => r.dataset.cohort)"
    )
    assert set(cohorts) == {"sim_geo"}
    page.go_back()
    page.wait_for_selector("#whole")


def test_a_models_view_has_its_verdict_and_names_its_refits(page, demo):
    view = browser.go_to(page, "model-consensus")
    verdict = read_table(demo, "verdicts").set_index("model").loc["consensus", "verdict"]
    assert view.locator(".answer").inner_text().lower().startswith(verdict)
    rows = view.locator("table").first.locator("tr[data-cohort=sim_geo]", has_not_text="treatment")
    refit, trained = rows.all_inner_texts()
    assert "a refit that left this cohort out" in refit
    assert "its training patients" in trained


def test_a_phone_has_no_small_text_and_nothing_spills(page):
    page.set_viewport_size(browser.PHONE)
    for anchor in ("summary", "model-pairs", "cohort-sim_cbio"):
        browser.go_to(page, anchor)
        browser.unfold(page)
        size, where = browser.smallest_text(page)
        assert size >= 9, where
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_it_prints_whole_on_a4(page):
    last_words = page.locator("#whole details.table .caption").last.text_content().split()[-4:]
    printed = " ".join(word for sheet in browser.printed(page) for word in sheet.split())
    assert " ".join(last_words) in printed
    assert "Each cohort and model" in printed
    assert page.locator("details[open]").count() == 0
    browser.unfold(page)
    assert browser.cut_off_on_a4(page) == []
    breaks = page.eval_on_selector_all(
        ".figure", "all => all.map(f => getComputedStyle(f).breakInside)"
    )
    assert set(breaks) == {"avoid"}


def test_it_holds_no_id(demo):
    samples = read_table(demo, "samples")
    words = set(re.findall(r"[\w.\-]+", browser.everything_in(demo / "report.html")))
    assert not words & {*samples["sample"], *samples["patient"]}


def test_every_table_of_the_demo_says_that_it_is_simulated(demo):
    others = ("benchmarks", "simulated_mirror", "outdated")
    files = [f for f in demo.rglob("*.tsv") if f.relative_to(demo).parts[0] not in others]
    assert len(files) > 100
    for file in files:
        assert pd.read_csv(file, sep="\t", usecols=["simulated"])["simulated"].all(), file
