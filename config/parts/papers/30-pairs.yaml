
pairs:
  # The published model. Its counts come out only with unadjusted p-values, so it asks for them.
  pairs15: &published
    description: The published 15 pairs (unadjusted p-values)
    train: GSE91061
    significance: unadjusted
    exploratory_pairs: 0 # pairs_fdr has the exploratory model of these samples
  pairs_fdr:
    description: The method as written (FDR)
    train: GSE91061

  # Sensitivity: each differs from pairs15 in one setting.
  pairs_common:
    <<: *published
    description: Genes common to the paper's cohorts
    common_genes: [GSE115821, GSE22153, TCGA_SKCM]
  pairs_pre_on:
    <<: *published
    description: Biopsies before and on treatment together
    timepoints: [pre, "on"]
  pairs_sd_nonresponder:
    <<: *published
    description: Stable disease as non-response
    response: cr_pr_vs_sd_pd
  pairs_sd_responder:
    <<: *published
    description: Stable disease as response
    response: cr_pr_sd_vs_pd
  pairs_multicancer:
    <<: *published
    description: Melanoma, renal and lung cancer together
    train: [GSE91061, GSE67501, GSE126044]
  pairs15_ties:
    <<: *published
    description: Equal genes vote non-responder, as in the paper's equation
    ties: non-responder
