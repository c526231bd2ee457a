# What the scores show. These rules read scores and sample tables, so they serve every model.


rule validate:
    input:
        **SCORED,
    output:
        **PATHS.named_tables(TABLES["validate"]),
    log:
        PATHS.log("validate"),
    benchmark:
        PATHS.benchmark("validate")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(600, per_mb=5),
        runtime=grows(10, per_mb=0.02),
    params:
        **common("analysis"),
    script:
        "../scripts/analysis/validate.py"


rule fit_survival:
    input:
        **SCORED,
    output:
        **PATHS.named_tables(TABLES["fit_survival"]),
    log:
        PATHS.log("fit_survival"),
    benchmark:
        PATHS.benchmark("fit_survival")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(800, per_mb=5),
        runtime=grows(15, per_mb=0.3),
    params:
        **common("analysis"),
        settings=plain(CONFIG.survival),
        models=list(CONFIG.biology.models),
    script:
        "../scripts/analysis/fit_survival.py"


rule compare_models:
    input:
        **SCORED,
        held_out=PATHS.tables(PLAN.held_out_tables),
        seed_scores=PATHS.tables(PLAN.seed_tables),
    output:
        **PATHS.named_tables(TABLES["compare_models"]),
    log:
        PATHS.log("compare_models"),
    benchmark:
        PATHS.benchmark("compare_models")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1000, per_mb=5),
        runtime=grows(10, per_mb=0.1),
    params:
        **common("analysis"),
        cohorts=PLAN.benchmark_cohorts,
        independent=PLAN.independent_cohorts,
        responses=list(CONFIG.comparison.benchmark.responses),
        outside=list(CONFIG.comparison.outside),
        survival=plain(CONFIG.survival),
    script:
        "../scripts/analysis/compare_models.py"


rule verdicts:
    input:
        audits=PATHS.tables(PLAN.audit_tables),
        models=SCORED["models"],
    output:
        **PATHS.named_tables(TABLES["verdicts"]),
    log:
        PATHS.log("verdicts"),
    benchmark:
        PATHS.benchmark("verdicts")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(500),
        runtime=grows(5),
    params:
        **common("analysis"),
    script:
        "../scripts/analysis/verdicts.py"


rule validate_signatures:
    input:
        models=PLAN.own_signature_files,
        cohorts=PATHS.cohorts(PLAN.signature_cohorts),
    output:
        **PATHS.named_tables(TABLES["validate_signatures"]),
    log:
        PATHS.log("validate_signatures"),
    benchmark:
        PATHS.benchmark("validate_signatures")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1000, per_mb=5),
        runtime=grows(10, per_mb=0.02),
    params:
        **common("analysis"),
        seed=CONFIG.seed,
        order=PLAN.signature_cohorts,  # a shared patient counts in the first
    script:
        "../scripts/analysis/validate_signatures.py"


rule compare_pairs:
    input:
        summaries=PATHS.tables(f"pairs/{name}/summary" for name in PLAN.models_of("pairs")),
        scores=SCORED["scores"],
    output:
        **PATHS.named_tables(TABLES["compare_pairs"]),
    log:
        PATHS.log("compare_pairs"),
    benchmark:
        PATHS.benchmark("compare_pairs")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1000, per_mb=10),
        runtime=grows(10, per_mb=0.1),
    params:
        **common("analysis"),
        order=PLAN.models_of("pairs"),  # the first is the reference
    script:
        "../scripts/analysis/compare_pairs.py"


rule describe_chosen:
    input:
        models=PATHS.models(PLAN.chosen_models),
        scores=SCORED["scores"],
        samples=SCORED["samples"],
    output:
        **PATHS.named_tables(TABLES["describe_chosen"]),
    log:
        PATHS.log("describe_chosen"),
    benchmark:
        PATHS.benchmark("describe_chosen")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1500, per_mb=10),
        runtime=grows(10, per_mb=0.1),
    params:
        **common("analysis"),
        settings=plain(PLAN.processes),
        cohorts=PLAN.chosen_cohorts,
        draws=plain(CONFIG.chosen.draws),
        seed=CONFIG.seed,
    script:
        "../scripts/analysis/describe_chosen.py"


rule retrain_chosen:
    input:
        models=PATHS.models(PLAN.chosen_models),
        cohorts=PATHS.cohorts(PLAN.chosen_cohorts),
    output:
        **PATHS.named_tables(TABLES["retrain_chosen"]),
    log:
        PATHS.log("retrain_chosen"),
    benchmark:
        PATHS.benchmark("retrain_chosen")
    priority: 1  # it is long, and its small inputs would put it last
    conda:
        ENV
    threads: threads_for(0.05, ignore="expression")
    resources:
        mem_mb=grows(1500, per_mb=20, ignore="expression"),
        runtime=grows(20, per_mb=2, ignore="expression"),
    params:
        **common("analysis"),
        settings=plain(PLAN.processes),
        chosen=plain(CONFIG.chosen),
        seed=CONFIG.seed,
    script:
        "../scripts/analysis/retrain_chosen.py"


rule score_immune_cells:
    input:
        cohorts=PATHS.cohorts(PLAN.with_expression),
        cell_types=PATHS.gene_sets([CONFIG.biology.immune_cells]),
        references=PATHS.tables(f"cell_references/{name}" for name in CONFIG.biology.deconvolution),
    output:
        **PATHS.named_tables(TABLES["score_immune_cells"]),
    log:
        PATHS.log("score_immune_cells"),
    benchmark:
        PATHS.benchmark("score_immune_cells")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1000, per_mb=4),
        runtime=grows(10, per_mb=0.02),
    params:
        **common("analysis"),
        settings=CONFIG.biology.model_dump(mode="json", include={"min_expressed", "checkpoints"}),
        references={
            name: plain(CONFIG.cell_references[name]) for name in CONFIG.biology.deconvolution
        },
    script:
        "../scripts/analysis/score_immune_cells.py"


rule relate_measures:
    input:
        **SCORED,
        measures=PATHS.tables(["biology/measures"] if PLAN.with_expression else []),
        own=PATHS.tables(f"sample_values/{name}" for name in PLAN.own_measures),
    output:
        **PATHS.named_tables(TABLES["relate_measures"]),
    log:
        PATHS.log("relate_measures"),
    benchmark:
        PATHS.benchmark("relate_measures")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1000, per_mb=5),
        runtime=grows(10, per_mb=0.02),
    params:
        **common("analysis"),
        models=list(CONFIG.biology.models),
        split=CONFIG.survival.split,
    script:
        "../scripts/analysis/relate_measures.py"


rule interpret_calls:
    input:
        **SCORED,
        folders=PATHS.cohorts(PLAN.with_expression),
        model_files=[*PLAN.model_files, *PLAN.models_from_elsewhere],
        libraries=PATHS.gene_sets(CONFIG.biology.enrichment),
    output:
        **PATHS.named_tables(TABLES["interpret_calls"]),
    log:
        PATHS.log("interpret_calls"),
    benchmark:
        PATHS.benchmark("interpret_calls")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1000, per_mb=6),
        runtime=grows(10, per_mb=0.02),
    params:
        **common("analysis"),
        settings=plain(CONFIG.biology),
    script:
        "../scripts/analysis/interpret_calls.py"


rule relate_sample_values:
    input:
        **SCORED,
        tables=PATHS.tables(f"sample_values/{name}" for name in PLAN.related_values),
        measures=PATHS.tables(["biology/measures"] if PLAN.related_cells else []),
        folders=PATHS.cohorts(PLAN.with_mutations if CONFIG.biology.mutation_effects else []),
    output:
        **PATHS.named_tables(TABLES["relate_sample_values"]),
    log:
        PATHS.log("relate_sample_values"),
    benchmark:
        PATHS.benchmark("relate_sample_values")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1000, per_mb=20),
        runtime=grows(10, per_mb=0.02),
    params:
        **common("analysis"),
        settings=plain(CONFIG.biology),
    script:
        "../scripts/analysis/relate_sample_values.py"
