# The model trained on several cohorts, with its nested estimate and its permutation test.

CONSENSUS = CONFIG.comparison.consensus
HELD_OUT_SCORES = []  # tables of scores from fits that left out their cohort

if CONSENSUS and PLAN.can_run("model consensus", CONSENSUS.train):
    CONSENSUS_MODELS = [f"{RESULTS}/models/consensus.json"]
    EXOMES = []
    if CONSENSUS.exomes and PLAN.can_run("model consensus_tmb", CONSENSUS.exomes):
        CONSENSUS_MODELS.append(f"{RESULTS}/models/consensus_tmb.json")
        EXOMES = CONSENSUS.exomes

    MODELS += CONSENSUS_MODELS
    AUDITS.append(f"{RESULTS}/consensus/audit.tsv")
    HELD_OUT_SCORES.append(f"{RESULTS}/consensus/held_out.tsv")
    SECTIONS["comparison"] |= {
        f"consensus_{table}": [f"{RESULTS}/consensus/{table}.tsv"]
        for table in ("audit", "designs", "null")
    }

    rule shuffle_consensus:
        input:
            train=cohort_folders(CONSENSUS.train),
            exomes=cohort_folders(EXOMES),
        output:
            temp(f"{RESULTS}/consensus/null_{{scatteritem}}.tsv"),
        log:
            f"{RESULTS}/logs/shuffle_consensus/{{scatteritem}}.log",
        benchmark:
            f"{RESULTS}/benchmarks/shuffle_consensus/{{scatteritem}}.tsv"
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=grows(1500, per_mb=6),
            runtime=grows(20, per_mb=0.3),
        params:
            response=CONSENSUS.response,
            shuffles=min(CONSENSUS.permutations, CONFIG.audit.permutations),
            seed=CONFIG.seed,
            code=code("shuffle_consensus"),
        script:
            "../scripts/shuffle_consensus.py"

    rule train_consensus:
        input:
            train=cohort_folders(CONSENSUS.train),
            exomes=cohort_folders(EXOMES),
            # A single batch is not worth a job of its own, and is done here.
            batches=(
                gather.batch(f"{RESULTS}/consensus/null_{{scatteritem}}.tsv")
                if CONFIG.batches > 1
                else []
            ),
        output:
            models=CONSENSUS_MODELS,
            audit=f"{RESULTS}/consensus/audit.tsv",
            held_out=f"{RESULTS}/consensus/held_out.tsv",
            designs=f"{RESULTS}/consensus/designs.tsv",
            null=f"{RESULTS}/consensus/null.tsv",
        log:
            f"{RESULTS}/logs/train_consensus.log",
        benchmark:
            f"{RESULTS}/benchmarks/train_consensus.tsv"
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=grows(1500, per_mb=6),
            runtime=grows(20, per_mb=0.3),
        params:
            response=CONSENSUS.response,
            shuffles=min(CONSENSUS.permutations, CONFIG.audit.permutations),
            seed=CONFIG.seed,
            code=code("train_consensus"),
        script:
            "../scripts/train_consensus.py"
