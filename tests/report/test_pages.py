"""Whole reports of made-up runs, in a browser."""

import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import browser
from icimark.core.tables import conform
from icimark.papers.claims import published_claims
from icimark.report import write
from icimark.report.figures import claims
from icimark.report.figures.items import ReportItem, Tables, save_items
from icimark.report.glossary import PAPERS
from icimark.report.sections import FIRST_ROWS
from made_up_run import made_up_run, model, patients


def small_run(**tables):
    return made_up_run([patients("ours", 30)], [model("pairs15", "inconclusive")], **tables)


def test_a_hundred_cohorts_and_a_thousand_signatures_stay_small_and_open(tmp_path):
    models = [model(f"set_{i}", "inconclusive", origin="own", featured=True) for i in range(1000)]
    run = made_up_run([patients(f"trial_{i}", 30) for i in range(100)], models)
    figures = ["auc", "auc_low", "auc_high"]
    noise = np.random.default_rng(0).uniform(-0.1, 0.1, (100_000, 3))
    run.tables["performance"][figures] += noise
    write.write_report(run, tmp_path, [])
    assert (tmp_path / "report.html").stat().st_size < 15_000_000
    with browser.alone(tmp_path / "report.html", tmp_path) as page:
        assert page.locator(".too-large").count() == 0
        assert page.evaluate("document.querySelectorAll('*').length") < 50_000
        assert page.locator(".board .row:visible").count() < 15
        view = browser.go_to(page, "model-set_999")
        assert view.locator("tbody tr").count() == 100
        assert "Show all 1,000 rows" in browser.go_to(page, "cohort-trial_9").inner_text()


def test_the_page_of_many_cohorts_samples_starts_short_and_finds_any(tmp_path):
    cohorts = [patients(f"trial_{i}", 150) for i in range(100)]
    scores = pd.concat(cohorts)[["cohort", "sample"]].assign(model="cxcl9", score=1.0, seen=False)
    write.write_report(made_up_run(cohorts, [model("cxcl9")], scores=scores), tmp_path, [])
    with browser.alone(tmp_path / "samples.html", tmp_path) as page:
        assert page.locator("tbody tr").count() == 1200
        page.fill("#find", "trial_99_S149")
        expect(page.locator("tbody td:first-child")).to_have_text(["trial_99_S149"], timeout=60_000)


def test_what_does_not_fit_is_named_and_the_rest_stays(tmp_path, monkeypatch):
    monkeypatch.setattr(write, "MOST_BYTES", 150_000)
    large = pd.DataFrame(np.random.default_rng(0).random((20_000, 2)), columns=["a", "b"])
    save_items([ReportItem("Large", "", large)], tmp_path / "figures" / "audit", simulated=False)
    write.write_report(small_run(), tmp_path, ["audit"])
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(text.encode()) < 150_000
    assert "The results folder has them in figures/audit/large.tsv" in text
    assert "room for only the first 120 of its 20,000 rows" in text
    assert 'id="performance-by-cohort.tsv"' in text


def test_ids_go_only_to_the_page_of_samples_and_a_saved_table_is_safe_in_a_spreadsheet(tmp_path):
    data = pd.DataFrame({"sample": ["ours_S1"], "gene": ["=1+1"], "note": ["as for ours_S2"]})
    items = [ReportItem("Open", "", data), ReportItem("Closed", "", data, holds_ids=True)]
    save_items(items, tmp_path / "figures" / "audit", simulated=False)
    write.write_report(small_run(), tmp_path, ["audit"])
    assert not re.search("ours_S|Closed", browser.everything_in(tmp_path / "report.html"))
    assert 'id="audit-closed"' in (tmp_path / "samples.html").read_text(encoding="utf-8")
    with browser.alone(tmp_path / "report.html", tmp_path) as page:
        saved = browser.saved_by(page.locator("#audit-open .save"))
    assert saved == ("audit-open.tsv", "gene\tnote\n'=1+1\tas for (withheld)\n")


def test_failed_claims_come_first_stand_out_and_can_be_picked(tmp_path):
    verdicts = ["reproduced", "not run", "differs", "reproduced", "differs"]
    rows = {"paper": "gene pairs", "claim": list("abcde"), "verdict": verdicts}
    table = conform("claims", pd.DataFrame(rows | {"reason": "It is not so, or it reproduced."}))
    save_items(claims.report_items(Tables({"claims": table})), tmp_path / "figures/claims", False)
    write.write_report(small_run(claims=table), tmp_path, ["claims"])
    with browser.alone(tmp_path / "report.html", tmp_path) as page:
        assert "2 reproduce, 2 do not, and 1 could not be run" in page.inner_text(".answers")
        assert PAPERS["gene pairs"].citation in page.inner_text(".answers")
        item = page.locator(".part:has(#claims) .item")
        shown = item.locator("tbody td:first-child")
        colours = item.locator("tbody tr").evaluate_all(
            "rows => rows.map(row => getComputedStyle(row).backgroundColor)"
        )
        assert colours[0] == colours[1] not in colours[2:]
        for words, expected in {"not reproduced": "ce", "reproduced": "ad", "": "ceabd"}.items():
            item.get_by_role("searchbox").fill(words)
            expect(shown).to_have_text(list(expected))
        item.get_by_role("button", name="not run").click()
        expect(shown).to_have_text(["b"])


def test_each_claim_can_be_read_alone_and_its_paper_is_cited():
    assert published_claims().keys() == PAPERS.keys()
    for claim in (claim for paper in published_claims().values() for claim in paper):
        assert not re.search(r"(?i)\b(that model|those|these|the same|^its?)\b", claim.claim)


def test_the_longest_names_fit_a_phone_and_a_sheet(tmp_path):
    cohort, name, cancer = "c" * 80, "M" * 80, "W" * 60
    samples = patients(cohort, 30, cancer=cancer, therapy=cancer)
    run = made_up_run([samples], [model(name, "promising", description=cancer), model("cxcl9")])
    row = {"model": name, "cohort": cohort, "cancer_type": cancer, "endpoint": cancer}
    row |= {"covariates": f"{name}_x, {cancer}", "n": 1000, "events": 1000}
    row |= {
        f"{ratio}{end}": 0.5 for ratio in ("auc", "hazard_ratio") for end in ("", "_low", "_high")
    }
    items = [ReportItem(name, cohort, pd.DataFrame([row]), model=name)]
    save_items(items, tmp_path / "figures" / "audit", simulated=False)
    write.write_report(run, tmp_path, ["audit"])
    with browser.alone(tmp_path / "report.html", tmp_path, viewport=browser.PHONE) as page:
        for anchor in (f"model-{name}", f"cohort-{cohort}", "summary"):
            browser.go_to(page, anchor)
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, anchor
        page.set_viewport_size(browser.DESK)
        widths = page.eval_on_selector_all("#whole th", "all => all.map(th => th.offsetWidth)")
        assert 0 < max(widths) < 400
        assert browser.cut_off_on_a4(page) == []


def test_a_long_table_prints_whole_and_an_id_is_not_found_among_its_numbers(tmp_path):
    data = pd.DataFrame({"gene": [f"G{i}" for i in range(300)], "share": 0.299})
    save_items([ReportItem("Long", "", data, detail=True)], tmp_path / "figures/audit", False)
    write.write_report(small_run(), tmp_path, ["audit"])
    with browser.alone(tmp_path / "report.html", tmp_path) as page:
        item = browser.go_to(page, "audit-long")
        page.evaluate("Rows.ofItem.get(document.getElementById('audit-long')).ready")
        printed = "\n".join(browser.printed(page))
        assert item.locator("tbody tr").count() == FIRST_ROWS
        item.get_by_role("searchbox").fill("299")
        expect(item.locator("tbody td:first-child")).to_have_text(["G299"])
    assert re.findall(r"\bG\d+", printed) == list(data["gene"])
    assert "The first" not in printed
