"""From what the user wrote to a checked configuration."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import yaml
from pydantic import ValidationError

from icimark.config.root import Config
from icimark.errors import IcimarkError
from icimark.paths import WORKFLOW

PAPERS = WORKFLOW / "config" / "config.yaml"
_NAMED_BLOCKS = ("cohorts", "gene_sets", "sample_values", "pairs")


def load_config(given: Mapping[str, Any]) -> Config:
    """Check a config. One that has cohorts of its own runs nothing of the papers'."""
    papers = yaml.load(PAPERS.read_bytes(), yaml.CSafeLoader)
    known_sources = papers["cohorts"].values()
    if "cohorts" in given and not given.get("extends"):
        papers = {"gene_sets": papers.get("gene_sets", {})}
    content = _merge(papers, given)
    for block in ("gene_sets", "sample_values"):  # another file has its own format and credit
        if isinstance(given.get(block), Mapping):
            content[block] = {**papers.get(block, {}), **given[block]}
    if isinstance(cohorts := content.get("cohorts"), Mapping):
        content["cohorts"] = {
            name: _with_study(entry, known_sources) for name, entry in cohorts.items()
        }
    names = {
        block: [str(name) for name in content[block]]
        if isinstance(content.get(block), dict)
        else []
        for block in _NAMED_BLOCKS
    }
    try:
        return Config.model_validate(content, context=names)
    except ValidationError as error:
        raise IcimarkError(_in_words(error)) from None


def _merge(base: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in given.items():
        both_mappings = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merge(base[key], value) if both_mappings else value
    return merged


def _with_study(entry: Any, known_sources: Iterable[Mapping[str, Any]]) -> Any:
    """One of the papers' sources keeps its study, so that shipped models know they have seen it."""
    if isinstance(entry, Mapping):
        for known, kind in product(known_sources, ("geo", "cbioportal", "xena")):
            if kind in known and "study" in known and entry.get(kind) == known[kind]:
                return {"study": known["study"], **entry}
    return entry


def _in_words(error: ValidationError) -> str:
    lines = ["The config is not valid:"]
    for problem in error.errors():
        place = ".".join(map(str, problem["loc"])) or "top level"
        lines.append(f"  {place}: {problem['msg'].removeprefix('Value error, ')}")
    return "\n".join(lines)
