"""`predict --report`, read as its reader would: as text, and printed."""

import html
import re
import shutil

import pandas as pd
import pytest

import icimark as api
from browser import alone, printed
from icimark.data.formats.variant_classes import is_missense, is_truncating
from icimark.public.patient_pages import MOST_PATIENTS
from support import ROOT

FILES = ("expression.tsv", "variants.maf", "clinical.tsv")


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def page(tmp_path):
    return tmp_path / "page.html"


@pytest.fixture(scope="module")
def patient(example):
    return [example / "patient" / name for name in FILES]


def sheets_of(path):
    """The most sheets that a file prints on: in its own font, or the wide one of a bare Linux."""
    with alone(path, path.parent) as tab:
        own = printed(tab)
        tab.evaluate("document.body.style.fontFamily = 'DejaVu Sans'")
        return max(len(own), len(printed(tab)))


def texts(path):
    """The words of each patient's page."""
    pages = re.findall(r"<article>(.*?)</article>", path.read_text(encoding="utf-8"), re.S)
    inline = (re.sub(r"</?b\b[^>]*>", "", one) for one in pages)
    return [" ".join(html.unescape(re.sub(r"<[^>]+>", " ", one)).split()) for one in inline]


def test_real_files_of_one_patient_give_one_printed_page(icimark, shared, page):
    clinical = page.with_name("clinical.tsv")
    clinical.write_text("sample\tcancer_type\tage\nP-0042\tSKCM\t64\n")
    salmon = shared / "formats/expression/salmon/ERR188021/quant.sf.gz"
    vcf = shared / "formats/variants/HCC1395.vep.vcf.gz"
    options = "--report", page, "--mirror", shared / "mirror"
    result = icimark("predict", "consensus_tmb", salmon, vcf, clinical, *options)
    assert result.exit_code == 0, result.stderr
    row = dict(zip(*(line.split("\t") for line in result.stdout.splitlines()), strict=True))
    (text,) = texts(page)

    assert row["sample"] == "P-0042"
    assert f"{float(row['probability']):.0%} chance of response" in text
    assert f"Percentile {float(row['percentile']):.0f}" in text
    assert "expression 'ERR188021', variants 'HCC1395_TUMOR_DNA', sample table 'P-0042'" in text
    assert "10.9 per Mb. Counted from the 327 genes" in text
    shares = dict(re.findall(r"(B cells|CD8 T cells|Neutrophils) ([\d.]+)%", text))
    assert max(shares, key=lambda name: float(shares[name])) == "B cells"  # it is a B-cell line
    assert sheets_of(page) == 1
    source = page.read_text(encoding="utf-8")
    assert not any(str(folder) in source for folder in (shared, page.parent, ROOT))


@pytest.mark.parametrize(
    "model",
    [
        *("clinical", "consensus", "consensus_tmb", "pairs15", "leukocyte_proliferation"),
        *("t_cell_inflamed", "impres", "immunophenoscore", "CD8A,CXCL9"),
        *sorted((ROOT / "tests/models").glob("format_*/*.json")),
    ],
    ids=lambda model: "/".join(str(model).split("/")[-2:]),
)
def test_every_kind_of_model_has_a_page(model, patient, page):
    try:
        calls = api.predict(model, patient, report=page)
    except api.IcimarkError as error:  # a fixture's genes may be made up
        assert not isinstance(model, str), error
        assert "No score" in texts(page)[0] if page.exists() else "scores nothing" in str(error)
        return
    (text,) = texts(page)
    assert calls.equals(api.predict(model, patient))
    assert "For research use only" in text
    assert not re.search(r"\b(nan|None(?! found| given| of))\b", text)
    assert ("chance of response Of 100" in text) == calls["probability"].notna().item()


def test_each_patient_has_a_sheet_with_nothing_of_the_others(example, page):
    expression = pd.read_csv(example / "expression.tsv", sep="\t", index_col=0).iloc[:, :2]
    names = [*expression, "<script>alert('failed')</script>"]
    expression[names[2]] = 0
    api.predict("pairs15", [expression, example / "variants.maf"], unit="tpm", report=page)
    by_name = {name: text for text in texts(page) for name in names if name in text}
    assert len(set(by_name.values())) == sheets_of(page) == 3
    assert all(sum(name in text for name in names) == 1 for text in by_name.values())
    assert "<script" not in page.read_text(encoding="utf-8")
    assert "No score This is not a prediction of non-response" in by_name[names[2]]
    assert "Failed its check: all values are equal" in by_name[names[2]]
    assert "melanoma (assumed" in by_name[names[0]]
    assert "may do no better than a guess" in by_name[names[0]]


@pytest.mark.parametrize(
    ("model", "cancer"), [("clinical", "UCS"), ("clinical", "SKCM"), ("consensus_tmb", "SKCM")]
)
def test_a_page_with_every_caution_still_fits_one_sheet(model, cancer, patient, page, shared):
    name = "a_long_name_" * 5
    row = {"sample": name, "timepoint": "on", "tmb": 90, "albumin": None, "age": 60}
    table = pd.DataFrame([row | {"cancer": cancer, "nlr": 3, "prior_therapy": "no"}])
    api.predict(model, [*patient[:2], table], report=page, mirror=shared / "mirror")
    assert "taken during treatment" in texts(page)[0]
    assert "far from that of the variants" in texts(page)[0]
    assert sheets_of(page) == 1


def test_a_pair_is_named_as_it_was_found(patient, page):
    api.predict("pairs15", patient, report=page)
    levels = pd.read_csv(patient[0], sep="\t", index_col=0).squeeze()
    for a, b in api.load_model("pairs15").pairs:
        assert f"{a} {'above' if levels[a] > levels[b] else 'not above'} {b}" in texts(page)[0]


def test_a_patient_whom_the_model_cannot_score_still_has_a_page(patient, page):
    with pytest.raises(api.IcimarkError, match="No TMB is counted for simulated_patient"):
        api.predict("consensus_tmb", patient, pass_only=False, report=page)
    (text,) = texts(page)
    assert "No score" in text
    assert "No TMB. Not counted, as filtered or germline calls were kept" in text


def test_a_cancer_that_is_not_served_has_no_chance_on_its_page(patient, page):
    api.predict("consensus", patient[0], cancer_type="UCS", report=page)
    (text,) = texts(page)
    assert "No call or probability" in text
    assert "chance of response Of 100" not in text
    assert "Add --download" in text


def test_resistance_genes_say_what_was_found_and_what_was_looked_at(patient, page):
    found = {"B2M": "Frame_Shift_Del", "JAK1": "Missense_Mutation", "PTEN": "Silent"}
    variants = pd.DataFrame({"sample": "T", "gene": list(found), "effect": list(found.values())})
    for panel, jak2, keap1 in (
        (["B2M", "JAK1", "JAK2", "PTEN"], "None found", "Not sequenced"),
        ("exome", "None found", "None found"),
        (None, "May not be sequenced", "May not be sequenced"),
    ):
        api.predict("pairs15", [patient[0], variants], panel=panel, report=page)
        (text,) = texts(page)
        assert "B2M Likely loss of function" in text
        assert "JAK1 Missense, effect unknown" in text
        assert all(words in text for words in (f"JAK2 {jak2}", f"PTEN {jak2}", f"KEAP1 {keap1}"))


def test_classes_in_each_annotators_words():
    lost = (
        "Nonsense_Mutation stopgain frameshift_deletion Splice_Site splice_donor_variant start_lost"
    )
    kept = "nonframeshift_deletion In_Frame_Del Nonstop_Mutation splice_region_variant"
    changed = "Missense_Mutation nonsynonymous_SNV missense_variant&splice_region_variant"
    for words, truncating, missense in ((lost, 1, 0), (kept, 0, 0), (changed, 0, 1)):
        assert {(is_truncating(w), is_missense(w)) for w in words.split()} == {
            (truncating, missense)
        }


def test_only_an_earlier_page_is_overwritten(patient, page):
    with pytest.raises(api.IcimarkError, match=r"must end in \.html"):
        api.predict("pairs15", patient, report=patient[0])
    shutil.copy(patient[0], page)
    with pytest.raises(api.IcimarkError, match="exists and is not a patient's page"):
        api.predict("pairs15", page, report=page)
    assert page.read_bytes() == patient[0].read_bytes()


def test_too_many_patients_are_refused(page):
    names = [f"P{n}" for n in range(MOST_PATIENTS + 1)]
    with pytest.raises(api.IcimarkError, match="at most 200 patients"):
        api.predict("clinical", pd.DataFrame({"sample": names, "tmb": 5}), report=page)
    assert not page.exists()
