# Validation and survival. They read only scores and sample tables, so they serve every model.

SCORED = {
    name: f"{RESULTS}/{name}.tsv" for name in ("scores", "samples", "cohorts", "models", "coverage")
}
PERFORMANCE_TABLES = {
    "performance": f"{RESULTS}/performance.tsv",
    "by_exposure": f"{RESULTS}/performance_by_exposure.tsv",
    "roc": f"{RESULTS}/roc.tsv",
}
SURVIVAL_TABLES = {"survival": f"{RESULTS}/survival.tsv"} | {
    name: f"{RESULTS}/survival/{name}.tsv"
    for name in ("adjusted_for_tmb", "inverted_event", "comparison", "terms", "curves", "residuals")
}
STABLE_DISEASE_TABLES = {
    name: f"{RESULTS}/survival/{name}.tsv" for name in ("stable_disease", "stable_disease_curves")
}
STABLE_DISEASE_CALLS = f"{RESULTS}/biology/stable_disease_calls.tsv"

for section, tables in (("performance", PERFORMANCE_TABLES), ("survival", SURVIVAL_TABLES)):
    SECTIONS[section] |= {name: [path] for name, path in tables.items()}
    SECTIONS[section]["models"] = [SCORED["models"]]
SECTIONS["biology"] |= {name: [path] for name, path in STABLE_DISEASE_TABLES.items()}
SECTIONS["biology"]["stable_disease_calls"] = [STABLE_DISEASE_CALLS]


rule validate:
    input:
        **SCORED,
    output:
        **PERFORMANCE_TABLES,
        stable_disease_calls=STABLE_DISEASE_CALLS,
    log:
        f"{RESULTS}/logs/validate.log",
    benchmark:
        f"{RESULTS}/benchmarks/validate.tsv"
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(600, per_mb=25),
        runtime=grows(10, per_mb=0.02),
    params:
        code=code("validate"),
    script:
        "../scripts/validate.py"


rule fit_survival:
    input:
        **SCORED,
    output:
        **SURVIVAL_TABLES,
        **STABLE_DISEASE_TABLES,
    log:
        f"{RESULTS}/logs/fit_survival.log",
    benchmark:
        f"{RESULTS}/benchmarks/fit_survival.tsv"
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(800, per_mb=25),
        runtime=grows(15, per_mb=0.3),
    params:
        settings=plain(CONFIG.survival),
        models=list(CONFIG.biology.models),
        code=code("fit_survival"),
    script:
        "../scripts/fit_survival.py"
