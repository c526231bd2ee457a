# Every model on every cohort, and the scores that come from other tools.

from icimark.plan.code_hash import model_files_hash


rule score:
    input:
        cohorts=PATHS.cohorts(PLAN.cohorts),
        models=PLAN.model_files,
        elsewhere=PLAN.models_from_elsewhere,
        outside=PLAN.outside_scores,
    output:
        **SCORED,
    log:
        PATHS.log("score"),
    benchmark:
        PATHS.benchmark("score")
    priority: 1  # most later jobs wait for it
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1500, per_mb=3 + len(PLAN.model_files) / 200),  # the cohorts, and their scores
        runtime=grows(10, per_mb=0.01),
    params:
        **common("score"),
        identity=plain(CONFIG.identity),
        featured=list(CONFIG.featured),
        elsewhere=model_files_hash(PLAN.models_from_elsewhere),
        order=list(PLAN.cohorts),  # Snakemake does not notice a new order of inputs
    script:
        "../scripts/score/score_cohorts.py"


rule score_with_tide:
    input:
        cohorts=PATHS.cohorts(PLAN.with_expression),
    output:
        scores=PATHS.table("comparison/tide"),
    log:
        PATHS.log("score_with_tide"),
    benchmark:
        PATHS.benchmark("score_with_tide")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1000, per_mb=8),
        runtime=grows(10, per_mb=0.02),
    params:
        **common("score"),
    script:
        "../scripts/score/score_with_tide.py"


rule take_outside_scores:
    input:
        table=lambda wildcards: PATHS.table(
            f"sample_values/{CONFIG.comparison.outside[wildcards.name].values}"
        ),
    output:
        scores=PATHS.table("comparison/outside/{name}"),
    log:
        PATHS.log("take_outside_scores/{name}"),
    benchmark:
        PATHS.benchmark("take_outside_scores/{name}")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(500, per_mb=10),
        runtime=grows(5),
    params:
        **common("score"),
        settings=lambda wildcards: plain(CONFIG.comparison.outside[wildcards.name]),
    script:
        "../scripts/score/take_outside_scores.py"
