"""What the audits mean for each model, and what the run makes of the papers' claims."""

from icimark.claims.catalogue import tables_needed


rule verdicts:
    input:
        audits=AUDITS,
        models=rules.score.output.models,
    output:
        audit=f"{RESULTS}/audit.tsv",
        verdicts=f"{RESULTS}/verdicts.tsv",
    log:
        f"{RESULTS}/logs/verdicts.log",
    benchmark:
        f"{RESULTS}/benchmarks/verdicts.tsv"
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(500),
        runtime=grows(5),
    params:
        code=code("verdicts"),
    script:
        "../scripts/verdicts.py"


SECTIONS["audit"].update(
    verdicts=[rules.verdicts.output.verdicts], checks=[rules.verdicts.output.audit]
)


def claim_tables():
    """The tables that claims are looked up in, as far as this run makes them."""
    made = {str(path) for tables in SECTIONS.values() for paths in tables.values() for path in paths}
    paths = {name: f"{RESULTS}/{name}" for name in tables_needed()}
    return {name: path for name, path in paths.items() if path in made}


if CONFIG.claims:

    rule claims:
        input:
            tables=claim_tables().values(),
            cohorts=rules.score.output.cohorts,
            verdicts=rules.verdicts.output.verdicts,
        output:
            f"{RESULTS}/claims.tsv",
        log:
            f"{RESULTS}/logs/claims.log",
        benchmark:
            f"{RESULTS}/benchmarks/claims.tsv"
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=grows(500, per_mb=20),
            runtime=grows(5),
        params:
            tables=claim_tables(),
            code=code("claims"),
        script:
            "../scripts/claims.py"

    SECTIONS["claims"]["claims"] = [f"{RESULTS}/claims.tsv"]
