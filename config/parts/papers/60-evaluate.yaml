survival:
  covariates: [age, sex] # each where it is known
  # Beside the featured models, these are fitted in each cancer type and adjusted for TMB.
  detailed: [t_cell_proliferation, hormone_signaling, atpase_binding, leukocyte_differentiation, tmb]
  by_type_only: tcga_wes
  skip: vanallen_wes_benefit # the patients of vanallen_wes
  pooled:
    bladder_colon_renal: {cohorts: [msk, msk_by_panel], cancer_types: [BLCA, COAD, KIRC]}
  curves: # the papers' Kaplan-Meier figures
    - {cohorts: TCGA_SKCM, models: [tide, expression_forest]}
    - {cohorts: [TCGA_SKCM, GSE22153], models: pairs_pre_on}
    - {cohorts: [msk, msk_by_panel], cancer_types: SKCM}
    - cohorts: msk
      cancer_types: SKCM
      models: [t_cell_proliferation, hormone_signaling, atpase_binding, leukocyte_differentiation, tmb]
    - cohorts: tcga_wes
      cancer_types: [SKCM, UCEC, STAD, BLCA]
      models: [leukocyte_proliferation, t_cell_proliferation]
  # The authors' public code counts "Alive" as the event. This fit only explains that claim.
  inverted_event: {cohorts: msk, cancer_types: SKCM, models: leukocyte_proliferation}

biology:
  immune_cells: immune_cells
  enrichment: [go_terms, kegg]
  correlate_with: mutational_signatures
  mutation_effects: {gene: CTNNB1, values: cibersort, cancer_types: SKCM}
