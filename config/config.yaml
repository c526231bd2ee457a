# Both papers, from their public data. Every key is explained in docs/configuration.md.

title: Two melanoma predictors, reproduced and audited
results: results
mirror: null # a folder laid out as host/path; when set, the network is never used
exclude: [] # cohorts to leave out; what needs them is reported as not run
featured: [pairs15, leukocyte_proliferation]
claims: true
shipped_models: false # this run fits them

preprocessing:
  current_symbols: true
  protein_coding: true
  duplicates: max # of a gene's rows or probes, within each sample
  pseudocount: 1 # log2(FPKM + 1)
  drop_normals: true

cohorts:
  # Expression: the cohorts of the gene-pair paper.
  GSE91061:
    geo: GSE91061
    study: riaz
    credit: Riaz et al. 2017, Cell
    expression: {name: GSE91061_BMS038109Sample.hg19KnownGene.fpkm.csv.gz, unit: fpkm}
    join: &riaz_survival
      by: patient
      file:
        location: https://raw.githubusercontent.com/riazn/bms038_analysis/137111c38a32f8626ee6a436e14ac667bd31b1e7/data/bms038_clinical_data.csv
        sha256: a70ae5a0b1156b6d85ec89f0d58f3f67538bfb969d53ec5d98232411d19869ab
    columns:
      patient: {column: title, pattern: "^[^_]+"}
      timepoint: visit (pre or on treatment)
      response: response
      therapy: {value: nivolumab}
      cancer_type: {value: SKCM}
      os_time: {column: OS, unit: days}
      os_event: {column: OS_SOR, labels: {0: event, 1: censored}}
      pfs_time: {column: PFS, unit: days}
      pfs_event: {column: PFS_SOR, labels: {0: event, 1: censored}}
      sample_type: null
  GSE115821:
    geo: GSE115821
    study: mgh
    credit: Auslander et al. 2018, Nature Medicine
    expression: {name: GSE115821_MGH_counts.csv.gz, unit: counts}
    columns:
      patient: &mgh_patient {column: [patient id, description], pattern: '^(?:MGH)?\W*(?:Patient)?\W*(.+)'}
      timepoint: &mgh_timepoint {column: treatment state, pattern: '^\w+'}
      therapy: antibody
      cancer_type: {value: SKCM}
  GSE168204:
    geo: GSE168204
    study: mgh
    credit: Du et al. 2021, Nature Communications
    expression: {name: GSE168204_MGH_counts.csv.gz, unit: counts}
    columns:
      patient: *mgh_patient
      timepoint: *mgh_timepoint
      response: response immune checkpoint blockade therapy
      cancer_type: {value: SKCM}
    sha256:
      GSE168204_MGH_counts.csv.gz: 4e3ec53c42b7c487a746201eef1cb546d61bede8faedaf9137e3d4ae39cd38ff
  GSE22153:
    geo: GSE22153
    credit: Jönsson et al. 2010, Clinical Cancer Research
    expression: {unit: log2_intensity, probes: GPL6102}
    columns:
      os_time: os (days)
      os_event: {column: "event (0=alive, 1=dead)", labels: {0: alive, 1: dead}}
      age: age at primary diagnosis
      cancer_type: {value: SKCM}
    min_follow_up_days: 30
  TCGA_SKCM:
    xena: TCGA-SKCM
    study: tcga
    credit: The TCGA Research Network, through UCSC Xena
    min_follow_up_days: 30
  GSE67501:
    geo: GSE67501
    credit: Ascierto et al. 2016, Cancer Immunology Research
    expression: {unit: log2_intensity}
    columns:
      response: response to anti-pd-1 (nivolumab) immunotherapy (response or no-response)
      therapy: {value: nivolumab}
      cancer_type: {value: RCC}
  GSE126044:
    geo: GSE126044
    credit: Cho et al. 2020, Experimental & Molecular Medicine
    expression: {name: GSE126044_counts.txt.gz, unit: counts}
    columns:
      sample: {column: title, pattern: "RNA-seq_(.+)"}
      response: patient response
      cancer_type: {value: NSCLC}

  # Expression: anti-PD-1 and anti-CTLA-4 melanoma cohorts that neither paper used.
  liu_rna:
    cbioportal: mel_dfci_2019
    study: liu
    credit: Liu et al. 2019, Nature Medicine, through cBioPortal (ODbL)
    expression: {name: data_mrna_seq_tpm.txt, unit: tpm}
    columns: {response: BR, cancer_type: {value: SKCM}}
    sha256:
      data_clinical_patient.txt: 3defdf06485e877d4b91b6b69c8e7af5615dd749c9dea54662ca3f4d0bc760a1
      data_clinical_sample.txt: f665b8688708327e7a32f2d5a4efa3e34e7a7c849a9eb3996ec50e19d9111316
      data_mrna_seq_tpm.txt: 5b12ee2a161cbce35274d5ed6a999e89d6fcb21679cd10f2f8e8e0374c6c2dd4
  gide_rna:
    cbioportal: mel_iatlas_gide_2019
    study: gide
    credit: Gide et al. 2019, Cancer Cell, reprocessed by CRI iAtlas, through cBioPortal (ODbL)
    expression: {name: data_mrna_seq_expression.txt, unit: log2_counts}
    columns:
      response: RESPONSE
      timepoint: SAMPLE_TREATMENT
      therapy: ICI_PATHWAY
      cancer_type: {value: SKCM}
      pfs_time: null # this release's PFS status is reported to repeat the best response
      pfs_event: null
    sha256:
      data_clinical_patient.txt: d66be75803000e29be7d57674ccdba29de3d7cf264d6cbb62e0cf63c658fa437
      data_clinical_sample.txt: ebdf3aa1067c7aac73d17167bed34d246c243d177f7e95671fb34c988c3b5e62
      data_mrna_seq_expression.txt: a2e5e119409f76120510f82954f605c02d64605ef8e7bb9b17fb49bd3683912b
  hugo_rna:
    geo: GSE78220
    study: hugo
    credit: Hugo et al. 2016, Cell
    expression: {name: GSE78220_PatientFPKM.xlsx, sheet: FPKM, unit: fpkm, sample_pattern: "^[^.]+"}
    columns:
      patient: {column: title, pattern: 'Pt\d+'} # Pt27A and Pt27B are one patient
      response: anti-pd-1 response
      timepoint: biopsy time
      cancer_type: {value: SKCM}
  vanallen_rna:
    cbioportal: skcm_dfci_2015
    study: vanallen
    credit: &vanallen Van Allen et al. 2015, Science, through cBioPortal (ODbL)
    expression: {name: data_mrna_seq_rpkm.txt, unit: fpkm}
    columns: &vanallen_columns
      response: {column: DURABLE_CLINICAL_BENEFIT, labels: {X: NE}}
      therapy: {value: ipilimumab}
      cancer_type: {value: SKCM}
    sha256:
      data_clinical_patient.txt: c684b93833c3e1983fa94beb77eb6b9c033571c8c560ed83801806ae3e278ce0
      data_clinical_sample.txt: 2c37d96c0daf6c9660aaea928ae7a129072e80fec048b90a6ac2aefd50399f9d
      data_mrna_seq_rpkm.txt: 4c7e8d686b8f81eb32115b8010b2ae5b87091ea24a1965e162e2916d855c1835

  # Mutations: the cohorts of the mutated-process paper, from its authors' repository.
  liu_wes:
    study: liu
    credit: Liu et al. 2019, Nature Medicine, as prepared by Patterson and Auslander 2022
    mutations:
      location: https://raw.githubusercontent.com/AuslanderLab/Mutated_pathway_ICI_prediction/2cb5ed3feeb613bbc17cc5091595181e99187183/00_Data/liu_mut_corrected_genes.csv
      sha256: a5f056b248859bf85f4f2fc6e9b211e7800e6b00f460186b77f714af3ad65332
    samples:
      location: https://raw.githubusercontent.com/AuslanderLab/Mutated_pathway_ICI_prediction/2cb5ed3feeb613bbc17cc5091595181e99187183/00_Data/liu_clin.csv
      sha256: 237dc8daedc9baac13a007f6daf3183a27d85242ed7b7549a3d0613a3a5c2950
    columns:
      response: BR
      timepoint: {value: pre} # as in the paper; one biopsy of the 144 was taken on anti-PD-1
      therapy: Tx
      cancer_type: type
      sex: {column: "gender (Male=1, Female=0)", labels: {1: male, 0: female}}
      os_time: {column: OS, unit: days}
      pfs_time: {column: PFS, unit: days}
      pfs_event: {column: progressed, labels: {1: event, 0: censored}}
  riaz_wes:
    study: riaz
    credit: Riaz et al. 2017, Cell, as prepared by Patterson and Auslander 2022
    mutations:
      location: https://raw.githubusercontent.com/AuslanderLab/Mutated_pathway_ICI_prediction/2cb5ed3feeb613bbc17cc5091595181e99187183/00_Data/riaz_mut.csv
      sha256: 202d4e8bd0607e86b6a90c34eb9411f41420674cbee4c6589e187c78f44c502e
    samples:
      location: https://raw.githubusercontent.com/AuslanderLab/Mutated_pathway_ICI_prediction/2cb5ed3feeb613bbc17cc5091595181e99187183/00_Data/riaz_clin.csv
      sha256: b0a6ae51adbace95a2dad234ac36c7e90d1f03a4b8960fe81002a557996761bc
    join: *riaz_survival
    columns:
      therapy: {value: nivolumab}
      cancer_type: type
      os_time: {column: survival, unit: weeks}
      pfs_time: {column: PFS, unit: days}
      pfs_event: {column: PFS_SOR, labels: {0: event, 1: censored}}
      sample_type: null
  hugo_wes:
    study: hugo
    credit: Hugo et al. 2016, Cell, as prepared by Patterson and Auslander 2022
    mutations:
      unlisted_genes: unassayed # as the authors do; in an exome they are really wild type
      file:
        location: https://raw.githubusercontent.com/AuslanderLab/Mutated_pathway_ICI_prediction/2cb5ed3feeb613bbc17cc5091595181e99187183/00_Data/hugo_mut.csv
        sha256: d6d6bed6eaf0576c5299ca61f80018d78bdd4cb7f30327d79f9815be3c9d80c4
    samples:
      location: https://raw.githubusercontent.com/AuslanderLab/Mutated_pathway_ICI_prediction/2cb5ed3feeb613bbc17cc5091595181e99187183/00_Data/hugo_clin.csv
      sha256: b93017bfc6ed39a85ad811dfaba0bbba91b56ad03e41e6ae43e401d317506ac3
    columns: {cancer_type: {value: SKCM}}
  msk:
    study: msk
    credit: Samstein et al. 2019, Nature Genetics, as prepared by Patterson and Auslander 2022
    mutations:
      unlisted_genes: unassayed # pools the three panels, as the paper does
      file:
        location: https://raw.githubusercontent.com/AuslanderLab/Mutated_pathway_ICI_prediction/2cb5ed3feeb613bbc17cc5091595181e99187183/00_Data/msk_tmb_mut.csv
        sha256: 310bd919d95d8aee67a61d2748f727e134262a6be68a43c06a4b54726ff4ed07
    samples:
      location: https://raw.githubusercontent.com/AuslanderLab/Mutated_pathway_ICI_prediction/2cb5ed3feeb613bbc17cc5091595181e99187183/00_Data/msk_tmb_clin.csv
      sha256: 596c4e9cdb9c03db41edc6118ecd604aca80c224e50a9793302a9f4cbaed9ba4
    columns:
      cancer_type: {column: type, labels: {NAN: OTHER}}
      os_time: {column: survival, unit: months}
      tmb: {column: TMB_SCORE, unit: mutations per Mb}

  # Mutations: further tests of those models.
  msk_by_panel:
    cbioportal: tmb_mskcc_2018
    study: msk
    credit: Samstein et al. 2019, Nature Genetics, through cBioPortal (ODbL)
    mutations: {panels: [IMPACT341, IMPACT410, IMPACT468]}
    columns:
      therapy: DRUG_TYPE
      cancer_type:
        labels: {Melanoma: SKCM, Bladder Cancer: BLCA, Colorectal Cancer: COAD, Renal Cell Carcinoma: KIRC}
      tmb: {column: [TMB_NONSYNONYMOUS, TMB_SCORE], unit: mutations per Mb}
    sha256:
      data_clinical_patient.txt: 92562176bf8cdb47c0c33e3a78811734ad5bb38505289340ff3d24833eba0a3d
      data_clinical_sample.txt: 3d8f1a60e6826f12438c0ce89b19e0383ccf7d2ad19ec1535e8ba7c285b8f0b9
      data_gene_panel_matrix.txt: 945c8299a5516874680957708ceaea47cc2d7cee05dbf6d2488231fb85278e0e
      data_mutations.txt: 176c06bdc79b7af49daabea18eb7aa750d4d7c6ac79b9524ae182d6a8792582d
      data_gene_panel_impact341.txt: 2d089c1305f7964a4f4e7746f2fd9135cbc3fe6ff1cafaf27eb3a55f8af7da0f
      data_gene_panel_impact410.txt: cdb51eeebc0986a3c69bd6410009fe9323669c389432ab0a6846319c13eb34da
      data_gene_panel_impact468.txt: 1d20d9412c9c05cdd96d576fdda61276f58cb7bb5bf293101a364541748db056
  vanallen_wes:
    cbioportal: skcm_dfci_2015
    study: vanallen
    credit: *vanallen
    columns: *vanallen_columns
    sha256: &vanallen_hashes
      data_clinical_patient.txt: c684b93833c3e1983fa94beb77eb6b9c033571c8c560ed83801806ae3e278ce0
      data_clinical_sample.txt: 2c37d96c0daf6c9660aaea928ae7a129072e80fec048b90a6ac2aefd50399f9d
      data_gene_panel_matrix.txt: 34787c72ee20686fb8c46e216c672e173d3888ad330615c7666a161e30005779
      data_mutations.txt: 775ae8c6cf91c4a3809d57502e650a1c112e1d2663029ced550290673f2ed748
  vanallen_wes_benefit: # the same exomes, with the study's clinical benefit as the response
    cbioportal: skcm_dfci_2015
    study: vanallen
    credit: *vanallen
    join: # the study's own table of patients, as the BHK lab keeps it
      by: patient
      file: https://raw.githubusercontent.com/BHKLAB-DataProcessing/ICB_Van_Allen-data/3abe4b8a1079e7bd203265a8e919f90f22da741b/CLIN.txt
    columns:
      <<: *vanallen_columns
      response: {column: group, labels: {response: R, nonresponse: NR, long-survival: null}}
    sha256: *vanallen_hashes
  tcga_wes:
    xena: PANCAN
    study: tcga
    credit: The TCGA Research Network; MC3 (Ellrott et al. 2018) and TCGA-CDR (Liu et al. 2018), through UCSC Xena

downloads:
  cache: resources/downloads # has the layout of a mirror
  timeout: 30 # seconds of silence from a server
  attempts: 3

# A collection or table is fetched only if an analysis names it.
gene_sets:
  go_processes: # the mutated-process paper's 5,917 sets, which exist only as a pickle
    credit: Gene Ontology sets of MSigDB, as prepared by Patterson and Auslander 2022
    format: pickle
    file:
      location: https://raw.githubusercontent.com/AuslanderLab/Mutated_pathway_ICI_prediction/2cb5ed3feeb613bbc17cc5091595181e99187183/05_pickled_data/GO_dict_intersection.pickle
      sha256: af3d91f2e873713711860e47c9fc742e685254af9a627f5dec660303b4a2ae25
  immune_cells: # markers of 28 cell types
    credit: Charoentong et al. 2017, Cell Reports
    set_column: Cell type
    gene_column: Metagene
    file:
      location: https://raw.githubusercontent.com/xuhongjie1224/demo/53d1670a7ee2bb142ce321f82c6600e170a377fd/mmc3.xlsx
      sha256: cdf63564354f3175ffc097402f55e97764e62267f9295ba29fbfe6e8a72fbaec
  go_terms:
    credit: Gene Ontology biological processes of 2021, through Enrichr and GSEApy
    file:
      location: https://raw.githubusercontent.com/zqfang/GSEApy/08cb2b689def365f7dee1f5da50c49d3a149cf5a/tests/extdata/enrichr.GO_Biological_Process_2021.gmt
      sha256: 5987ce789053fdd5533393cd65b9abdb5e08e4fade7b0625a1fe234a1207eea4
  kegg:
    credit: KEGG pathways of 2016, through Enrichr and GSEApy
    file:
      location: https://raw.githubusercontent.com/zqfang/GSEApy/08cb2b689def365f7dee1f5da50c49d3a149cf5a/tests/extdata/enrichr.KEGG_2016.gmt
      sha256: f4344b643e92a53398a24852c41261f108825b3c819adf27ec5fa056773edd9d

sample_values:
  cibersort: # fractions of 22 immune cell types
    credit: Thorsson et al. 2018, Immunity
    cohorts: tcga_wes
    skip: [P.value, Correlation, RMSE]
    file:
      location: https://raw.githubusercontent.com/XSLiuLab/tumor-immunogenicity-score/e7a726628c6d61a092e2bf73574b5fc5d7c44f46/data/TCGA.Kallisto.fullIDs.cibersort.relative.tsv.gz
      sha256: 71f40f237eba306f52e7dc8ae86ca21a983b1d0d64cefbc10a1db9090f8206e8
  mutational_signatures: # mutations attributed to each single-base signature
    credit: Alexandrov et al. 2020, Nature
    cohorts: tcga_wes
    skip: Accuracy
    file:
      location: https://raw.githubusercontent.com/steverozen/PCAWG7/9f3f811417328a22fe7b7fe595378cbd2a48cedc/data-raw/sig.profiler.exposures/TCGA_WES_sigProfiler_SBS_signatures_in_samples.csv
      sha256: 0da5028e8be77ca3ef7ef9e03b85f4a56db8a92036e3c82afec1a3327428f3d0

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

comparison:
  forest: {train: GSE91061} # the pair model's cohort; Wang et al.'s own forest is not available
  consensus:
    train: [GSE91061, liu_rna, gide_rna, hugo_rna]
    exomes: [riaz_wes, liu_wes, hugo_wes]
  benchmark: # melanoma under PD-1 blockade
    cohorts: [GSE91061, liu_rna, gide_rna, hugo_rna, liu_wes, riaz_wes, hugo_wes]
    also_independent: [GSE115821, GSE168204]
    refit_pairs: pairs15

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
