"""The figures and tables of a page, each with the files that a reader can save from it."""

import gzip
import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from icimark.core.tables import marked_simulated
from icimark.core.tsv import read_tsv, write_tsv
from icimark.report.figures.items import ReportItem
from icimark.report.names import Names
from icimark.report.private import Private
from icimark.report.tables import MOST_COLUMNS, Table, table_of

FIRST_ROWS = 120  # of a table, which need no script. The script unpacks the others
_NOTE_BYTES = 400  # at most, of the note that stands for a part that was dropped


@dataclass
class PageItem:
    """A ReportItem as a page holds it.

    Attributes:
        file: where the results folder has its data, in case the page has no room for it.
        in_views: False if the heading of each view already says what its row would.
        first_rows: how many of a table's rows are in `rows`.
        parts: what takes room, each as the text that goes into the page. `image` and `rows` show
            as they are. The script unpacks `svg`, `more` (the further rows), `tsv` and `html`.
    """

    anchor: str
    item: ReportItem
    file: str
    is_figure: bool = False
    in_views: bool = True
    table: Table | None = None
    first_rows: int = FIRST_ROWS
    parts: dict[str, str] = field(default_factory=dict)


def saved_items(folder: Path) -> Iterator[tuple[Path, ReportItem]]:
    """What `figures.items.save_items` wrote: the path of each item's TSV, and the item."""
    for name, entry in json.loads((folder / "index.json").read_bytes()).items():
        path = folder / f"{name}.tsv"
        data = read_tsv(path, entry.pop("text_columns"))
        del entry["figure"]  # its SVG lies beside the TSV
        yield path, ReportItem(data=data, **entry)


def saved_page_item(
    path: Path, item: ReportItem, names: Names, private: Private | None
) -> PageItem:
    """An item of `saved_items`. Without `private`, its ids stay."""
    data, svg = private.table(item.data) if private else item.data, path.with_suffix(".svg")
    anchor, file = f"{path.parent.name}-{path.stem}", f"figures/{path.parent.name}/{path.name}"
    shown = PageItem(anchor, item, file, is_figure=svg.exists())
    shown.in_views = not {"model", "sentence"} <= set(item.columns or data)
    shown.parts["tsv"] = pack(path.read_bytes() if data is item.data else _tsv(data))
    if not shown.is_figure:
        _add_table(shown, data, names)
    elif item.detail:  # a folded figure needs the script anyway, and packs into a sixth
        shown.parts["svg"] = pack(svg.read_bytes())
    else:
        shown.parts["image"] = quote(svg.read_text(encoding="utf-8"), safe=" /:;=,()")
    return shown


def table_item(
    anchor: str,
    item: ReportItem,
    file: str,
    names: Names,
    simulated: bool,
    most_columns: int = MOST_COLUMNS,
    first_rows: int = FIRST_ROWS,
) -> PageItem:
    """A table that is made for the page, and so has no file of its own."""
    shown = PageItem(anchor, item, file, first_rows=first_rows)
    data = item.data.drop(columns="plot", errors="ignore")
    shown.parts["tsv"] = pack(_tsv(marked_simulated(data) if simulated else data))
    _add_table(shown, item.data, names, most_columns)
    return shown


def pack(content: bytes) -> str:
    return b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()


def drop_parts(items: Iterable[PageItem], n_bytes: int) -> None:
    """Make room: first the largest packed files, then what is folded, and last what shows."""

    def rank(entry: tuple[PageItem, str]) -> tuple[bool, bool, int]:
        shown, part = entry
        is_extra = part in ("tsv", "more", "html")
        return is_extra, shown.item.detail and not is_extra, len(shown.parts[part])

    parts = [(shown, part) for shown in items for part in shown.parts]
    for shown, part in sorted(parts, key=rank, reverse=True):
        if n_bytes > 0:
            n_bytes -= len(shown.parts.pop(part)) - _NOTE_BYTES


def _add_table(
    shown: PageItem, data: pd.DataFrame, names: Names, most_columns: int = MOST_COLUMNS
) -> None:
    columns = [name for name in shown.item.columns or data if name in data]
    shown.table = table_of(data[columns], names, most_columns)
    shown.parts["rows"] = "\n".join(shown.table.rows[: shown.first_rows])
    if more := shown.table.rows[shown.first_rows :]:
        shown.parts["more"] = pack("".join(more).encode())


def _tsv(table: pd.DataFrame) -> bytes:
    text = StringIO()
    write_tsv(table, text)
    return text.getvalue().encode()
