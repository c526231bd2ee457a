"""The methods paragraphs, written from the settings that a run really has."""

from collections.abc import Mapping

from icimark.config.pairs import PairSettings
from icimark.config.root import Config
from icimark.plan import Plan


def methods_in_words(config: Config, plan: Plan) -> dict[str, str]:
    """A paragraph for each topic that the run covers."""
    pairs = {name: entry for name, entry in config.pairs.items() if plan.has(entry.train)}
    expression = any(cohort.has_expression for cohort in plan.cohorts.values())
    paragraphs = {"Data": _data(config, expression)}
    if pairs:
        paragraphs["Gene pairs"] = _pairs(pairs)
    if config.processes and plan.has(config.processes.cohorts):
        paragraphs["Processes"] = f"{config.processes.in_words()} {config.chosen.in_words()}"
    paragraphs["Survival"] = config.survival.in_words()
    if expression:
        paragraphs["Biology"] = config.biology.in_words()
    paragraphs["Comparison"] = config.comparison.in_words()
    if pairs or "Processes" in paragraphs:
        paragraphs["Audit"] = config.audit.in_words()
    paragraphs["Seed"] = f"Folds, shuffles and draws were seeded with {config.seed}."
    return {topic: text for topic, text in paragraphs.items() if text}


def _data(config: Config, expression: bool) -> str:
    steps = config.preprocessing
    sentences = ["The data are simulated."] if config.simulated else []
    if steps.current_symbols:
        sentences.append(
            "Genes were given their current symbols, from the shipped NCBI Gene table."
        )
    if expression:
        genes = "protein-coding genes" if steps.protein_coding else "all genes"
        sentences.append(
            f"Expression of {genes} was taken as log2(abundance + {steps.pseudocount:g}), with "
            f"counts divided by exon length, and the {steps.duplicates} of a gene's rows or probes."
        )
    if steps.drop_normals:
        sentences.append("Normal tissue was left out.")
    return " ".join(sentences)


def _pairs(models: Mapping[str, PairSettings]) -> str:
    """The first model in full, and the others by how they differ from it."""
    (first_name, first), *others = models.items()
    sentences = [f"For {first_name}: {first.in_words()}"]
    for name, settings in others:
        changes = [
            f"{key} {', '.join(map(str, value)) if isinstance(value, tuple) else value}"
            for key, value in settings
            if key != "description" and value != getattr(first, key)
        ]
        sentences.append(f"{name} was the same but for: {'; '.join(changes) or 'its name'}.")
    return " ".join(sentences)
