# The host simulated.invalid cannot exist: the run writes its files into the mirror.
cohorts:
  sim_geo: # a GEO series with FPKM before and on treatment; trains the gene pairs
    study: a
    credit: Simulated
    samples: https://simulated.invalid/geo/series/GSE0nnn/GSE0001/soft/GSE0001_family.soft.gz
    expression:
      file: https://simulated.invalid/geo/series/GSE0nnn/GSE0001/suppl/GSE0001_fpkm.csv.gz
      unit: fpkm
    join: {file: https://simulated.invalid/trial/patients.csv, by: patient}
    columns:
      patient: {column: title, pattern: "^[^_]+"}
      timepoint: visit (pre or on treatment)
  sim_counts: # a GEO series with read counts
    credit: Simulated
    samples: https://simulated.invalid/geo/series/GSE0nnn/GSE0002/soft/GSE0002_family.soft.gz
    expression:
      file: https://simulated.invalid/geo/series/GSE0nnn/GSE0002/suppl/GSE0002_counts.txt.gz
      unit: counts
    columns: &melanoma {cancer_type: {value: SKCM}}
  sim_array: # a GEO array series with survival, and no response
    credit: Simulated
    samples: https://simulated.invalid/geo/series/GSE0nnn/GSE0003/soft/GSE0003_family.soft.gz
    expression:
      unit: log2_intensity
      probes: https://simulated.invalid/geo/platforms/GPL0nnn/GPL0001/annot/GPL0001.annot.gz
    columns: *melanoma
  sim_tcga_rna: # a TCGA project at Xena, with primary and metastatic tumours
    xena: TCGA-SIM
    credit: Simulated
    expression: {file: https://simulated.invalid/xena/TCGA-SIM.star_fpkm.tsv.gz, unit: log2_fpkm}
    samples: https://simulated.invalid/xena/TCGA-SIM.clinical.tsv.gz
    join: https://simulated.invalid/xena/TCGA-SIM.survival.tsv.gz
    columns: *melanoma
  sim_cbio: # a cBioPortal study with expression and exomes; trains the processes
    cbioportal: https://simulated.invalid/cbioportal/simulated_exomes
    credit: Simulated
    expression: {name: data_mrna_seq_tpm.txt, unit: tpm}
    mutations: true
    columns: *melanoma
  sim_wes: # exomes of sim_geo's patients, as a 0/1 matrix; validates the processes
    study: a
    credit: Simulated
    mutations: https://simulated.invalid/trial/mutations.csv
    samples: https://simulated.invalid/trial/patients.csv
  sim_tables: # an expression table and a MAF, as a user would have them
    credit: Simulated
    expression: {file: https://simulated.invalid/tables/expression.tsv, unit: tpm}
    mutations: https://simulated.invalid/tables/variants.maf
    samples: https://simulated.invalid/tables/samples.csv
  sim_panel: # a cBioPortal study of three cancers on two gene panels
    cbioportal: https://simulated.invalid/cbioportal/simulated_panels
    credit: Simulated
    mutations:
      panels:
        SIMPANEL1: https://simulated.invalid/cbioportal/simulated_panels/data_gene_panel_simpanel1.txt
        SIMPANEL2: https://simulated.invalid/cbioportal/simulated_panels/data_gene_panel_simpanel2.txt
      megabases: {SIMPANEL1: 0.9, SIMPANEL2: 1.1}
  sim_tcga_wes: # TCGA's mutations at Xena, in three cancers
    xena: PANCAN
    credit: Simulated
    mutations: https://simulated.invalid/xena/mc3.xena.gz
    samples: https://simulated.invalid/xena/survival_xena_sp

gene_sets:
  go_processes: https://simulated.invalid/references/processes.gmt
  immune_cells:
    file: https://simulated.invalid/references/cell_types.csv
    credit: Simulated
    set_column: Cell type
    gene_column: Metagene
  go_terms: https://simulated.invalid/references/terms.gmt
  kegg: https://simulated.invalid/references/pathways.gmt

sample_values:
  cibersort:
    file: https://simulated.invalid/references/cell_fractions.tsv.gz
    credit: Simulated
    cohorts: sim_tcga_wes
    skip: [P.value, Correlation, RMSE]
  mutational_signatures:
    file: https://simulated.invalid/references/signatures.csv
    credit: Simulated
    cohorts: sim_tcga_wes
    skip: Accuracy
