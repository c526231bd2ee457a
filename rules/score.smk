"""Every model on every cohort."""

from icimark.models.shipped import shipped_files


def models_from_elsewhere():
    """The user's saved models, and the shipped ones that this run does not fit itself."""
    fitted = {Path(path).stem for path in [*MODELS, *CONFIG.saved_models]}
    shipped = shipped_files() if CONFIG.shipped_models else {}
    kept = [str(path) for name, paths in shipped.items() if name not in fitted for path in paths]
    return [*kept, *CONFIG.saved_models]


rule score:
    input:
        cohorts=cohort_folders(PLAN.cohorts),
        models=MODELS,
        shipped=models_from_elsewhere(),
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
