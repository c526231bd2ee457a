"""The sections of the report, in order. Each is drawn by the module of its name in `figures`."""

TITLES = {
    "cohorts": "Cohorts and quality",
    "pairs": "Gene pairs",
    "processes": "Process screens",
    "chosen": "Chosen processes",
    "performance": "Validation",
    "survival": "Survival",
    "biology": "Immune infiltration and biology",
    "comparison": "Comparison",
    "audit": "Audit",
    "claims": "Published claims",
}
