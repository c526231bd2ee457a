
pairs:
  pairs:
    train: sim_geo
    exploratory_pairs: 0
  # Too strict for any candidate, to show what a small cohort gets: an exploratory model.
  pairs_strict:
    description: Stable disease as non-response, at a reversal rate of 0.95
    train: sim_geo
    response: cr_pr_vs_sd_pd
    reversal: 0.95
