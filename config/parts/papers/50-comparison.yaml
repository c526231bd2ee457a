comparison:
  forest: {train: GSE91061} # the pair model's cohort; Wang et al.'s own forest is not available
  consensus:
    train: [GSE91061, liu_rna, gide_rna, hugo_rna]
    exomes: [riaz_wes, liu_wes, hugo_wes]
  benchmark: # melanoma under PD-1 blockade
    cohorts: [GSE91061, liu_rna, gide_rna, hugo_rna, liu_wes, riaz_wes, hugo_wes]
    also_independent: [GSE115821, GSE168204]
    refit_pairs: pairs15
