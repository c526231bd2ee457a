"""The tables of a pair model, and their columns after `model`. The rules read this too."""

STAGES = ("genes", "stable", "reversed_raw", "reversed_fdr", "candidates", "selected")

COLUMNS = {
    "quality": "step count",
    "funnel": "stage count note",
    "pairs": "rank gene_a gene_b share_non_responders share_responders reversal p q power "
    "family_wise_p combinations chosen_share",
    "curve": "k ppv npv geometric_mean k_chosen",
    "orderings": "pair cohort sample response difference",
    "grid": "stability reversal stable reversed_raw reversed_fdr candidates note",
    "folds": "repeat fold n n_pairs auc note",
    "null": "shuffle reversal",
    "stability": "gene_a gene_b chosen_share in_model",
    "audit": "check value low high p n note",
    "summary": f"description exploratory significance n responders {' '.join(STAGES)} n_genes "
    "apparent_accuracy apparent_auc honest_auc honest_low honest_high highest_reversal "
    "permutation_p note",
}
