"""What is generated is current, and what the docs point to is there."""

import re

import pytest
import yaml

from support import ROOT
from write_reference import generated_files

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")])


def test_the_reference_and_the_schema_match_the_settings():
    for path, text in generated_files().items():
        assert path.read_text() == text, "run `make generated`"


def test_the_conda_environment_has_the_pinned_requirements():
    environment = yaml.safe_load((ROOT / "envs/icimark.yaml").read_text())
    pins = (ROOT / "envs/requirements.txt").read_text().splitlines()
    assert environment["dependencies"][-1] == {"pip": pins}, "run tools/pin_requirements.sh"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
