"""The published signatures, as resources/signatures.json defines them."""

import json

from icimark.models.signature import SignatureModel
from icimark.paths import RESOURCES

SIGNATURES = json.loads((RESOURCES / "signatures.json").read_bytes())


def signature(name: str) -> SignatureModel:
    definition = dict(SIGNATURES[name])
    if genes := definition.pop("mean_of", None):
        definition["weights"] = dict.fromkeys(genes, 1 / len(genes))
    return SignatureModel(name=name, **definition)
