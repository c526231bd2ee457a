# Mutated processes (Patterson and Auslander 2022): six screens over the GO sets.
processes:
  gene_sets: go_processes
  training: liu_wes
  validation: riaz_wes
  response: cr_pr_vs_rest
  models: # picked by the paper from its screens; this run's own picks are best_<method>
    leukocyte_proliferation: {process: GO_REGULATION_OF_LEUKOCYTE_PROLIFERATION}
    t_cell_proliferation: {process: GO_REGULATION_OF_T_CELL_PROLIFERATION}
    hormone_signaling: {process: GO_HORMONE_MEDIATED_SIGNALING_PATHWAY}
    atpase_binding: {process: GO_ATPASE_BINDING}
    leukocyte_differentiation: {process: GO_LEUKOCYTE_DIFFERENTIATION, method: genetic}

chosen:
  test: hugo_wes
