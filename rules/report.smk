# Figures and the report. They only show tables that other rules wrote.


rule draw:
    input:
        lambda wildcards: [path for paths in SECTIONS[wildcards.section].values() for path in paths],
    output:
        directory(f"{RESULTS}/figures/{{section}}"),
    log:
        f"{RESULTS}/logs/draw/{{section}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/draw/{{section}}.tsv"
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1000, per_mb=20),
        runtime=grows(10, per_mb=0.1),
    params:
        tables=lambda wildcards: SECTIONS[wildcards.section],
        simulated=CONFIG.simulated,
        code=lambda wildcards: code("draw", f"icimark.figures.{wildcards.section}"),
    script:
        "../scripts/draw.py"
