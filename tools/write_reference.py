"""Write config/schema.json, and the tables of docs/configuration.md, from the settings' classes."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from icimark.config.root import Config

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "configuration.md"
MARK = "<!-- Below this line, `make generated` writes the page from scripts/icimark/config. -->"


def generated_files() -> dict[Path, str]:
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    tables = "\n".join(_tables(Config, "", {}))
    return {
        PAGE: f"{introduction}{MARK}\n\n{tables}",
        ROOT / "config" / "schema.json": json.dumps(Config.model_json_schema(), indent=1) + "\n",
    }


def _tables(block: type[BaseModel], path: str, paths: dict[type, str]) -> Iterator[str]:
    """A table for this block, then one for each block that first appears in it."""
    rows, inner = [], {}
    for key, field in block.model_fields.items():
        text = " ".join((field.description or "").split())
        if choices := [part for part in _parts(field.annotation) if get_origin(part) is Literal]:
            values = [value for choice in choices for value in get_args(choice)]
            if not all(f"`{value}`" in text for value in values):
                text += f" Values: {', '.join(f'`{value}`' for value in values)}."
        for nested in filter(_is_block, _parts(field.annotation)):
            named = ".NAME" if get_origin(field.annotation) is dict else ""
            if nested not in paths:
                paths[nested] = inner[nested] = f"{path}.{key}{named}".lstrip(".")
            text += f" See [`{paths[nested]}`](#{paths[nested].replace('.', '').lower()})."
        cells = f"`{key}`", _default(field), text.strip().replace("|", r"\|")
        rows.append(f"| {' | '.join(cells)} |")
    heading = f"{'###' if '.' in path.replace('.NAME', '') else '##'} {path or 'Top level'}"
    about = [" ".join(block.__doc__.split()), ""] if block.__doc__ else []
    yield "\n".join(
        [heading, "", *about, "| Key | Default | Meaning |", "|---|---|---|", *rows, ""]
    )
    for nested, nested_path in inner.items():
        yield from _tables(nested, nested_path, paths)


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)


def _is_block(part: Any) -> bool:
    return isinstance(part, type) and not get_origin(part) and issubclass(part, BaseModel)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    if isinstance(value, BaseModel) or value in (None, (), {}, ""):
        return ""
    return f"`{json.dumps(value, default=dict).replace(chr(34), '')}`"


if __name__ == "__main__":
    for file, content in generated_files().items():
        file.write_text(content, encoding="utf-8")
