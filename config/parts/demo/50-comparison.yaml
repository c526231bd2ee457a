comparison:
  forest: {train: sim_geo, trees: 50, repeats: 1}
  consensus:
    train: [sim_geo, sim_counts, sim_cbio]
    exomes: [sim_wes, sim_cbio]
    permutations: 99
  benchmark:
    refit_pairs: pairs
