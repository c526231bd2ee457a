"use strict";

const BRIEF_ROWS = 12; // of a long table, until the reader asks for more; report.css has it too
const VIEW_ROWS = 40; // that a view shows without being asked
const FIRST_ROWS = 120; // that a table holds at first
const MOST_ROWS = 2000; // that a browser lays out without a pause, and that print

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Packed files

function unpack(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

const figuresReady = Promise.all(
  all("img[data-packed]").map(async (image) => {
    image.src = `data:image/svg+xml,${encodeURIComponent(await unpack(image.dataset.packed).text())}`;
  }),
);

async function save(button) {
  const { packed, file } = button.dataset;
  await figuresReady;
  const href = packed
    ? URL.createObjectURL(await unpack(packed).blob())
    : button.closest(".item").querySelector("img").src;
  Object.assign(document.createElement("a"), { href, download: file }).click();
}

// Tables

function parseRows(html) {
  return [...Object.assign(document.createElement("template"), { innerHTML: html }).content.children];
}

/** A table's rows, of which the page shows those that pass its filters. */
class Rows {
  static ofItem = new WeakMap();

  constructor(item, rows) {
    this.item = item;
    this.table = item.querySelector("table");
    this.first = rows ?? [...this.table.tBodies[0].rows];
    this.total = rows?.length ?? Number(this.table.dataset.rows);
    this.count = item.querySelector(".count");
    this.expanded = rows?.length <= VIEW_ROWS;
    // Printing cannot wait for the further rows, so they are unpacked now, and parsed when needed.
    const more = rows ? undefined : this.table.dataset.more;
    this.ready = more && unpack(more).text().then((text) => (this.moreText = text));
    Rows.ofItem.set(item, this);
    if (rows) this.render();
    else this.abridge(this.first.length, this.total);
  }

  get every() {
    if (!this.moreText) return this.first;
    const more = parseRows(this.moreText);
    this.moreText = "";
    return (this.first = [...this.first, ...more]);
  }

  /** Copies of the rows of one model or cohort, or of all. Only those are parsed, as 100,000 take seconds. */
  async copies(kind, name) {
    await this.ready;
    const first = this.first.filter((row) => !kind || row.dataset[kind] === name).map((row) => row.cloneNode(true));
    const texts = (this.moreText ?? "").split(/(?=<tr)/);
    const more = texts.filter((text) => !kind || text.slice(0, text.indexOf(">")).includes(` data-${kind}="${name}"`));
    return [...first, ...parseRows(more.join(""))];
  }

  async show() {
    await this.ready;
    return this.render();
  }

  render(most = this.expanded ? MOST_ROWS : FIRST_ROWS) {
    const rows = this.every;
    const query = this.item.querySelector("input[type=search]")?.value ?? "";
    const verdict = this.item.querySelector(".chip[aria-pressed=true]")?.dataset.verdict;
    let found = matching(rows, `${document.getElementById("find")?.value ?? ""} ${query}`);
    if (verdict) found = found.filter((row) => row.dataset.verdict === verdict);
    if (this.order) found = sorted(found, ...this.order);
    const isFiltered = found.length < rows.length;
    const shown = found.slice(0, most);
    this.table.tBodies[0].replaceChildren(...shown);
    this.abridge(shown.length, isFiltered ? found.length : this.total, isFiltered);
    return found.length;
  }

  /** Says how many rows show, on the screen and in print, and offers the rest. */
  abridge(shown, total, isFiltered = false) {
    if (!this.count) return;
    const isBrief = !this.expanded && !isFiltered && shown > BRIEF_ROWS + 3;
    this.table.classList.toggle("brief", isBrief);
    const size = total.toLocaleString("en");
    this.count.replaceChildren(total ? "" : "No row matches.");
    if (shown < total) {
      const note = `The first ${shown.toLocaleString("en")} of ${size} rows. The saved table has them all. `;
      this.count.append(Object.assign(document.createElement("span"), { className: isBrief ? "printed" : "", textContent: note }));
    }
    if (!this.expanded && (isBrief || shown < total)) {
      const textContent = total > MOST_ROWS ? `Show more of ${size} rows` : `Show all ${size} rows`;
      this.count.append(Object.assign(document.createElement("button"), { textContent }));
    }
  }

  sortBy(header) {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of all("th", this.table)) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    this.order = [header.cellIndex, sign];
  }
}

/** The rows that have every word. The words of a verdict find that verdict, and no other.
 * Numbers are not searched, or the id 12 would find every score of 0.12. */
function matching(rows, query) {
  const phrase = query.trim().toLowerCase();
  if (!phrase) return rows;
  const named = rows.filter((row) => [row.dataset.verdict, row.querySelector(".verdict")?.textContent].includes(phrase));
  if (named.length) return named;
  const words = phrase.split(/\s+/);
  return rows.filter((row) => {
    const names = [row.dataset.model, row.dataset.cohort];
    const text = [...names, ...all("td:not(.number)", row).map((cell) => cell.textContent)].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

function sorted(rows, column, sign) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const keyed = rows.map((row) => {
    const cell = row.cells[column];
    const text = cell.textContent.trim();
    const number = parseFloat(text.replaceAll(",", "").replace("inf", "Infinity"));
    return { row, key: text && cell.matches(".number") ? number : text };
  });
  keyed.sort(({ key: a }, { key: b }) => {
    if (a === "" || b === "") return (a === "") - (b === ""); // empty cells stay last
    return sign * (typeof a === "number" ? a - b : compare(a, b));
  });
  return keyed.map(({ row }) => row);
}

for (const item of all(".item")) if (item.querySelector("table")) new Rows(item);

/** On the page of samples, one search goes through every table. */
async function findEverywhere(input) {
  const isSearching = Boolean(input.value.trim());
  for (const item of all(".item.table")) {
    const found = await Rows.ofItem.get(item)?.show();
    item.hidden = isSearching && !found;
    if (item.matches("details")) item.open = isSearching;
  }
}

// Views

/** A copy of a figure or table for the view of one model or cohort, or null if it has nothing on it. */
async function copyFor(item, kind, name) {
  const isAboutIt = item.dataset[kind] === name;
  const header = item.querySelector(`th[data-view=${kind}]`);
  if (!isAboutIt && !header) return null;
  const rows = (await Rows.ofItem.get(item)?.copies(isAboutIt ? null : kind, name)) ?? [];
  if (!isAboutIt && !rows.length) return null;

  const copy = item.cloneNode(true);
  copy.removeAttribute("id");
  if (rows.length) {
    copy.querySelector(".filters")?.remove();
    dropIdleColumns(copy.querySelector("thead tr"), rows, header?.cellIndex);
    new Rows(copy, rows);
  }
  return copy;
}

/** Drops the columns that are empty in these rows, and the one that only repeats the view's name. */
function dropIdleColumns(head, rows, nameColumn) {
  for (let column = head.cells.length - 1; column >= 0; column--) {
    const cells = rows.map((row) => row.cells[column]);
    const repeats = column === nameColumn && cells.every((cell) => cell.textContent === cells[0].textContent && !cell.textContent.endsWith("refitted"));
    if (repeats || cells.every((cell) => !cell.hasChildNodes())) {
      for (const cell of [head.cells[column], ...cells]) cell.remove();
    }
  }
}

async function fill(view) {
  view.dataset.state = "filling";
  await figuresReady;
  const { kind, name } = view.dataset;
  const isAboutInputs = (part) => part.contains(document.getElementById("cohorts"));
  for (const part of all("#whole .part").sort((a, b) => isAboutInputs(a) - isAboutInputs(b))) {
    const items = all(".item:not(.not-in-views)", part);
    const copies = await Promise.all(items.map((item) => copyFor(item, kind, name)));
    const found = copies.filter(Boolean);
    if (!found.length) continue;
    if (found[0].matches("details")) found[0].open = true;
    const section = part.cloneNode(false);
    const header = part.querySelector("header").cloneNode(true);
    header.querySelector("h2").removeAttribute("id");
    section.append(header);
    for (const [className, selector] of [["items", "section"], ["folded", "details"]]) {
      const group = Object.assign(document.createElement("div"), { className });
      group.append(...found.filter((copy) => copy.matches(selector)));
      section.append(group);
    }
    view.append(section);
  }
  view.dataset.state = "filled";
}

function goToTarget() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (target?.matches(".view:not([data-state])")) fill(target);
  if (target?.matches("details")) target.open = true;
}

// Terms

function explain(link) {
  document.getElementById("meaning")?.remove();
  if (!link) return;
  const meaning = Object.assign(document.createElement("dl"), { id: "meaning", role: "tooltip" });
  meaning.innerHTML = document.getElementById(link.hash.slice(1)).innerHTML;
  document.body.append(meaning);
  const { left, bottom } = link.getBoundingClientRect();
  const room = document.documentElement.clientWidth - meaning.offsetWidth - 8;
  meaning.style.left = `${scrollX + Math.max(8, Math.min(left, room))}px`;
  meaning.style.top = `${scrollY + bottom + 6}px`;
}

// Events

document.addEventListener("click", (event) => {
  const term = event.target.closest("a.term");
  if (term) event.preventDefault();
  explain(term);
  const button = event.target.closest("button");
  if (!button) return;
  if (button.matches(".save")) return save(button);
  const item = button.closest(".item");
  const rows = Rows.ofItem.get(item);
  if (button.matches("th button")) rows.sortBy(button.parentElement);
  if (button.matches(".count button")) rows.expanded = true;
  if (button.matches(".chip")) {
    for (const chip of all(".chip", item)) chip.ariaPressed = chip === button && chip.ariaPressed === "false";
  }
  rows.show();
});
document.addEventListener("input", ({ target }) => {
  if (target.id === "find") findEverywhere(target);
  else Rows.ofItem.get(target.closest(".item")).show();
});
for (const type of ["mouseover", "focusin"]) {
  document.addEventListener(type, ({ target }) => explain(target.closest("a.term")));
}
addEventListener("hashchange", goToTarget);
goToTarget();

// What is folded on the screen is open on paper, and long tables are whole.
let folded = [];
let long = [];
addEventListener("beforeprint", () => {
  folded = all("details:not([open])");
  for (const fold of folded) fold.open = true;
  long = all(".item").map((item) => Rows.ofItem.get(item)).filter((rows) => rows?.total > rows?.table.tBodies[0].rows.length);
  for (const rows of long) rows.render(MOST_ROWS);
});
addEventListener("afterprint", () => {
  for (const fold of folded) fold.open = false;
  for (const rows of long) rows.render();
});
