# Every model on every cohort.

from icimark.models.shipped import shipped_except


rule score:
    input:
        cohorts=cohort_folders(PLAN.cohorts),
        models=MODELS,
        shipped=shipped_except([*MODELS, *CONFIG.saved_models]) if CONFIG.shipped_models else [],
        saved=CONFIG.saved_models,
        outside=OUTSIDE_SCORES,
    output:
        scores=f"{RESULTS}/scores.tsv",
        coverage=f"{RESULTS}/coverage.tsv",
        samples=f"{RESULTS}/samples.tsv",
        cohorts=f"{RESULTS}/cohorts.tsv",
        models=f"{RESULTS}/models.tsv",
    log:
        f"{RESULTS}/logs/score.log",
    benchmark:
        f"{RESULTS}/benchmarks/score.tsv"
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1500, per_mb=3),
        runtime=grows(10, per_mb=0.01),
    params:
        featured=list(CONFIG.featured),
        code=code("score"),
    script:
        "../scripts/score.py"
