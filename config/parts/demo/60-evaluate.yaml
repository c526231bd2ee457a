survival:
  detailed: tmb
  pooled:
    not_melanoma: {cohorts: sim_panel, cancer_types: [BLCA, COAD]}
  curves: {cohorts: sim_tcga_rna, models: expression_forest}

biology:
  immune_cells: immune_cells
  enrichment: [go_terms, kegg]
  correlate_with: mutational_signatures
  mutation_effects: {gene: CTNNB1, values: cibersort, cancer_types: SKCM}
