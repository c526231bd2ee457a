# The closer look at the chosen processes: against TMB, under other seeds, and on fewer genes.

if PROCESSES and PROCESSES.chosen:
    CHOSEN_MODELS = [PROCESS_MODELS[name] for name in PROCESSES.chosen]
    CHOSEN_TESTS = WITH_MUTATIONS if CONFIG.chosen.test is None else CONFIG.chosen.test
    CHOSEN_COHORTS = list(dict.fromkeys([*PROCESSES.cohorts, *PLAN.present(CHOSEN_TESTS)]))
    DESCRIBED, RETRAINED = (
        {name: f"{RESULTS}/chosen/{name}.tsv" for name in names}
        for names in (
            ("samples", "against_tmb", "roc", "importances"),
            ("seeds", "network_roc", "subsets", "smallest_subsets"),
        )
    )

    SECTIONS["chosen"] = {name: [path] for name, path in (DESCRIBED | RETRAINED).items()}
    SECTIONS["chosen"]["models"] = [PROCESS_TABLES["models"]]
    PROCESS_TARGETS += RETRAINED.values()

    rule describe_chosen:
        input:
            models=CHOSEN_MODELS,
            scores=f"{RESULTS}/scores.tsv",
            samples=f"{RESULTS}/samples.tsv",
        output:
            **DESCRIBED,
        log:
            f"{RESULTS}/logs/describe_chosen.log",
        benchmark:
            f"{RESULTS}/benchmarks/describe_chosen.tsv"
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=grows(1500, per_mb=10, ignore="expression"),
            runtime=grows(10, per_mb=0.1, ignore="expression"),
        params:
            settings=plain(PROCESSES),
            cohorts=CHOSEN_COHORTS,
            draws=plain(CONFIG.chosen.draws),
            seed=CONFIG.seed,
            code=code("describe_chosen"),
        script:
            "../scripts/describe_chosen.py"

    rule retrain_chosen:
        input:
            models=CHOSEN_MODELS,
            cohorts=cohort_folders(CHOSEN_COHORTS),
        output:
            **RETRAINED,
        log:
            f"{RESULTS}/logs/retrain_chosen.log",
        benchmark:
            f"{RESULTS}/benchmarks/retrain_chosen.tsv"
        conda:
            ENV
        threads: min(8, len(CHOSEN_MODELS))
        resources:
            mem_mb=grows(1500, per_mb=20, ignore="expression"),
            runtime=grows(20, per_mb=2, ignore="expression"),
        params:
            settings=plain(PROCESSES),
            chosen=plain(CONFIG.chosen),
            seed=CONFIG.seed,
            code=code("retrain_chosen"),
        script:
            "../scripts/retrain_chosen.py"
