"""A page alone in a folder, in a real browser, and what every page must pass there."""

import gzip
import re
import shutil
from base64 import b64decode
from contextlib import contextmanager
from urllib.parse import unquote

import pypdfium2
import pytest
from playwright.sync_api import sync_playwright

PHONE, DESK = {"width": 390, "height": 844}, {"width": 1280, "height": 800}
A4 = {"width": 688, "height": 1017}  # inside margins of 14 mm

_SMALLEST_TEXT = """() => {
  const sizes = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement: parent, textContent: text } = walker.currentNode;
    if (text.trim() && parent.checkVisibility()) {
      sizes.push([parseFloat(getComputedStyle(parent).fontSize), text]);
    }
  }
  for (const image of document.querySelectorAll("img")) {
    if (!image.checkVisibility()) continue;
    const [start, ...rest] = image.src.split(",");
    const svg = start.endsWith("base64") ? atob(rest[0]) : decodeURIComponent(rest.join(","));
    const scale = image.getBoundingClientRect().width / svg.match(/viewBox="0 0 ([\\d.]+)/)[1];
    for (const [, size] of svg.matchAll(/font(?:-size)?: (?:\\d+ )?([\\d.]+)px/g)) {
      sizes.push([size * scale, image.alt]);
    }
  }
  return sizes.reduce((least, size) => (size[0] < least[0] ? size : least));
}"""
_PAST_THE_EDGE = """() => [...document.querySelectorAll("table, img, .row, .verdict, p, dd")]
  .filter((part) => part.getBoundingClientRect().right > document.documentElement.clientWidth + 1)
  .map((part) => part.closest("[id]").id)"""


@contextmanager
def alone(file, folder, **options):
    """Opens a copy of the page, and fails if it logs anything or asks for any other file."""
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs chromium on PATH")
    address = shutil.copyfile(file, folder / "alone.html").as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, events = browser.new_page(offline=True, **{"viewport": DESK} | options), []
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(str(error)))
        page.on("request", lambda request: events.append(request.url))
        page.goto(address)
        yield page
        browser.close()
    assert {event for event in events if not event.startswith(("data:", "blob:"))} == {address}


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    page.wait_for_selector("img:not([src])", state="detached")
    page.evaluate("Promise.all([...document.images].map(image => image.decode()))")


def go_to(page, anchor):
    """The element of that id, once the page shows it."""
    page.evaluate("anchor => location.hash = anchor", anchor)
    target = page.locator(f'[id="{anchor}"]')
    if "view" in (target.get_attribute("class") or "").split():
        page.wait_for_selector(f'[id="{anchor}"][data-state=filled]')
    return target


def saved_by(button):
    """The name and the text of the file that a click saves."""
    with button.page.expect_download() as download:
        button.click()
    return download.value.suggested_filename, download.value.path().read_text(encoding="utf-8")


def dead_links(page):
    return page.evaluate(
        """[...document.querySelectorAll("a:not([download])")].map((a) => a.getAttribute("href"))
        .filter((href) => href[0] !== "#" || !document.getElementById(href.slice(1)))"""
    )


def smallest_text(page):
    """Its size in pixels as shown, in figures too, and where it is."""
    return page.evaluate(_SMALLEST_TEXT)


def printed(page):
    """The text of each sheet of paper."""
    sheets = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    return [sheet.get_textpage().get_text_range() for sheet in sheets]


def cut_off_on_a4(page):
    """The ids of what would run off the right edge of the sheet."""
    page.set_viewport_size(A4)
    page.emulate_media(media="print")
    return page.evaluate(_PAST_THE_EDGE)


def everything_in(file):
    """A page's text, with that of every figure and file that is packed in it."""
    text = file.read_text(encoding="utf-8")
    packed = re.compile(r'(?<=<script type="application/gzip" id=")[^"]+">([^<]*)')
    parts = [gzip.decompress(b64decode(found)).decode() for found in packed.findall(text)]
    return "\n".join([unquote(packed.sub("", text)), *parts])
