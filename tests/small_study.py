"""A user's study, simulated and small enough to run many times: two cohorts in plain tables."""

from hashlib import sha256

import numpy as np

from icimark.core.gmt import write_gmt
from icimark.simulate.genes import PLANTED_PROCESS, choose_genes
from icimark.simulate.layouts import maf, write_table
from icimark.simulate.references import cell_profiles
from icimark.simulate.tumours import Simulation, numbered
from support import snakemake

AWKWARD_NAMES = ["<b>x</b>", "=1+1", "a/b $(c)", "001"]
SIGNATURE = ["CD8A", "GZMA", "PRF1"]


def write_study(folder, shuffled=False, base="my data", whole=False):
    """Write the tables and give the config, which finds them under `base`.

    The `whole` study also has signatures, more models, another tool's scores and cell fractions.
    """
    simulation = Simulation(*choose_genes(700, seed=5), seed=5)
    random = np.random.default_rng(0)

    def save(table, name, index=None, keep_columns=False):
        if shuffled:
            table = table.sample(frac=1, random_state=1)
            table = table if keep_columns else table.sample(frac=1, random_state=2, axis=1)
        write_table(folder / "my data" / name, table, index)
        return f"{base}/{name}"

    cohorts = {}
    for name, ids in {
        "first": AWKWARD_NAMES + numbered("A", 56),
        "second": numbered("B", 40),
    }.items():
        patients = simulation.patients(ids)
        facts = patients[["response", "age", "sex", "os_days"]]
        facts = facts.assign(vital_status=patients["os_event"].map({1: "dead", 0: "alive"}))
        variants = maf(simulation.variants(simulation.mutations(patients)))
        cohorts[name] = {
            "samples": save(facts, f"{name}_samples.csv", "sample"),
            "expression": {
                "file": save(simulation.tpm(patients), f"{name}.tsv", "gene"),
                "unit": "tpm",
            },
            "mutations": save(variants, f"{name}.maf"),
        }

    sets = {
        f"SET_{i}": list(random.choice(simulation.genes.index, 15, replace=False))
        for i in range(30)
    }
    sets[PLANTED_PROCESS] = list(simulation.planted.process)
    if shuffled:
        sets = {name: genes[::-1] for name, genes in reversed(sets.items())}
    write_gmt(sets, folder / "my data" / "sets.gmt")
    config = {
        "title": "<i>Simulated</i> & small",
        "simulated": True,
        "results": "my results",
        "shipped_models": False,
        "featured": ["mine"],
        "cohorts": cohorts,
        "gene_sets": {"own": f"{base}/sets.gmt"},
        "pairs": {"mine": {"train": "first"}},
        "processes": {"training": "first", "validation": "second", "gene_sets": "own"},
        "chosen": {"seeds": 2, "subsets": {"n": 50}, "draws": {"n": 50}},
        "comparison": {"tide": False, "signatures": ["ifn_gamma"]},
        "biology": {"immune_cells": "own"},
        "audit": {"repeats": 2, "permutations": 50},
    }
    if whole:
        cells = cell_profiles(simulation, simulation.tpm(patients))
        # Results list the cell types in the order of the reference's columns.
        reference = save(cells, "cells.tsv", "gene", keep_columns=True)
        config["cell_references"] = {"cells": {"file": reference, "min_genes": 500}}
        config["biology"]["deconvolution"] = ["cells"]
        risks = save(patients[["age"]].rename(columns={"age": "risk"}), "risks.tsv", "sample")
        config["sample_values"] = {"risks": {"file": risks, "cohorts": "second"}}
        config["signatures"] = {
            "own": SIGNATURE,
            "tuned": {"genes": SIGNATURE, "found_in": "first"},
        }
        config["combined"] = {"both": {"train": "first", "features": ["own", "tmb"]}}
        config["comparison"] |= {
            "consensus": {"train": ["first", "second"], "permutations": 5},
            "outside": {"tool": {"values": "risks", "column": "risk", "higher_means": "responder"}},
        }
    return config


def finish(folder, config, *arguments, **options):
    """Run the workflow, which must succeed. Gives all that it printed."""
    run = snakemake(folder, config, *arguments, **options)
    assert run.returncode == 0, run.stderr[-4000:]
    return run.stdout + run.stderr


def table_hashes(results):
    """Every result table and model, but for timings and the list of the input files."""
    files = [*results.rglob("*.tsv"), *results.glob("models/**/*.json")]
    return {
        str(file.relative_to(results)): sha256(file.read_bytes()).hexdigest()
        for file in files
        if "benchmarks" not in file.parts and file.name != "sources.tsv"
    }
