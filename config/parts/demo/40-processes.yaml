processes:
  gene_sets: go_processes
  training: sim_cbio
  validation: sim_wes
  models:
    planted_process: {process: SIMULATED_PLANTED_PROCESS}

chosen:
  test: sim_tables
  seeds: 10 # 50 by default
  subsets: {n: 1000} # 10,000 by default
