# Figures and the report. They only show tables that other rules wrote.

from icimark.config.titles import Titles
from icimark.report.validation import PAGE


report: "captions/workflow.rst"


for job, names in PLAN.drawing_jobs.items():

    rule:
        name:
            f"draw_{job}"
        input:
            **{
                f"{name}.{key}": files
                for name in names
                for key, files in PLAN.sections[name].items()
            },
        output:
            **{name: figures_of(name) for name in names},
        log:
            PATHS.log(f"draw/{job}"),
        benchmark:
            PATHS.benchmark(f"draw/{job}")
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=grows(1000, per_mb=20),
            runtime=grows(10, per_mb=0.1),
        params:
            **common("report"),
            titles=plain(Titles.of(CONFIG)),
        script:
            "../scripts/report/draw.py"


rule validation_page:
    input:
        tables=PATHS.tables(TABLES["validate_signatures"]),
        samples=PATHS.table("samples"),
        models=PLAN.own_signature_files,
        cohorts=PATHS.cohorts(PLAN.signature_cohorts),
    output:
        page=report(PATHS(PAGE), caption="captions/validation.rst", category="Full report"),
    log:
        PATHS.log("validation_page"),
    benchmark:
        PATHS.benchmark("validation_page")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1000),
        runtime=grows(5),
    params:
        **common("report"),
        settings=plain(CONFIG),
    script:
        "../scripts/report/write_validation.py"


rule report_page:
    input:
        sections=PLAN.section_folders,
        pages=PLAN.linked_pages,
        tables=PATHS.tables(PLAN.page_tables),
        downloads=[source.record for source in PLAN.needed_sources],
        read=[source.product for source in PLAN.needed_sources],
        models=[*PLAN.model_files, *PLAN.outside_scores],
    output:
        **PATHS.named_tables(["sources", "not_run"]),
        page=report(PATHS("report.html"), caption="captions/report.rst", category="Full report"),
        samples=PATHS("samples.html"),
        findings=PATHS("findings.txt"),
        settings=PATHS("settings.json"),
    log:
        PATHS.log("report"),
    benchmark:
        PATHS.benchmark("report")
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=grows(1500, per_mb=5),
        runtime=grows(5),
    params:
        **common("report"),
        settings=plain(CONFIG),
        not_run=PLAN.not_run,
    script:
        "../scripts/report/write_report.py"
