
pairs:
  pairs:
    train: sim_geo
    exploratory_pairs: 0
  pairs_sd_nonresponder:
    description: Stable disease as non-response
    train: sim_geo
    response: cr_pr_vs_sd_pd
