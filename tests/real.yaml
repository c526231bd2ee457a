# For `make real`: the papers' config, pointed at the real data in ../shared.

results: results/real
mirror: ../shared/mirror

# Neither the mirror nor ../shared/cohorts has these.
exclude: [TCGA_SKCM, GSE22153, GSE168204, GSE126044]

# The mirror lacks these cohorts' public files, so plain tables stand in, as a user's would.
swap:
  GSE115821:
    note: The IMPRES repository's table, with 12,951 genes.
    study: mgh
    credit: Auslander et al. 2018, Nature Medicine
    expression: {file: ../shared/cohorts/GSE115821_partial/expression.tsv.gz, unit: tpm}
    samples: ../shared/cohorts/GSE115821_partial/samples.tsv
    columns:
      patient: {pattern: MGH(.+)}
      response: response
      cancer_type: &melanoma {value: SKCM}
  GSE67501:
    note: The tigeR.data table, with 9,938 genes.
    credit: Ascierto et al. 2016, Cancer Immunology Research, through tigeR.data
    expression: {file: ../shared/cohorts/GSE67501_partial/expression.tsv.gz, unit: log2_intensity}
    samples: ../shared/cohorts/GSE67501_partial/samples.tsv
    columns: {response: response, cancer_type: {value: RCC}}
  liu_rna:
    note: &predictio PredictioR's reprocessing of the reads.
    study: liu
    credit: Liu et al. 2019, Nature Medicine, through PredictioR
    expression: {file: ../shared/cohorts/liu_rna/expression.tsv.gz, unit: tpm}
    samples: ../shared/cohorts/liu_rna/samples.tsv
    columns: &columns
      response: recist
      cancer_type: *melanoma
      os_event: &event {labels: {1: event, 0: censored}}
      pfs_event: *event
  gide_rna:
    note: PredictioR's reprocessing of the 41 samples before anti-PD-1 alone.
    study: gide
    credit: Gide et al. 2019, Cancer Cell, through PredictioR
    expression: {file: ../shared/cohorts/gide_rna/expression.tsv.gz, unit: tpm}
    samples: ../shared/cohorts/gide_rna/samples.tsv
    columns: *columns
  hugo_rna:
    note: *predictio
    study: hugo
    credit: Hugo et al. 2016, Cell, through PredictioR
    expression: {file: ../shared/cohorts/hugo_rna/expression.tsv.gz, unit: tpm}
    samples: ../shared/cohorts/hugo_rna/samples.tsv
    columns: *columns
  vanallen_rna:
    note: *predictio
    study: vanallen
    credit: Van Allen et al. 2015, Science, through PredictioR
    expression: {file: ../shared/cohorts/vanallen_rna/expression.tsv.gz, unit: tpm}
    samples: ../shared/cohorts/vanallen_rna/samples.tsv
    columns: *columns
  vanallen_wes: &vanallen
    note: A later re-call of the same exomes.
    study: vanallen
    credit: Van Allen et al. 2015, Science, through the MOAlmanac paper's repository
    mutations: ../shared/cohorts/vanallen_wes/variants.maf.tsv.gz
    samples: ../shared/cohorts/vanallen_wes/samples.tsv
    columns:
      <<: *columns
      response: {column: recist, labels: {X: NE}}
      therapy: {value: ipilimumab}
  vanallen_wes_benefit:
    <<: *vanallen
    columns:
      <<: *columns
      response: {column: benefit_group, labels: {long-survival: null}}
      therapy: {value: ipilimumab}
  msk_by_panel:
    note: The mutated-process paper's matrix, with each sample's own panel.
    study: msk
    credit: Samstein et al. 2019, Nature Genetics, as prepared by Patterson and Auslander 2022
    mutations:
      file: https://raw.githubusercontent.com/AuslanderLab/Mutated_pathway_ICI_prediction/2cb5ed3feeb613bbc17cc5091595181e99187183/00_Data/msk_tmb_mut.csv
      panels:
        IMPACT341: ../shared/formats/cbioportal/gene_panels/data_gene_panel_impact341.txt
        IMPACT410: ../shared/formats/cbioportal/gene_panels/data_gene_panel_impact410.txt
        IMPACT468: ../shared/formats/cbioportal/gene_panels/data_gene_panel_impact468.txt
    samples: ../shared/cohorts/msk/samples.tsv
    columns:
      patient: {column: sample_id, pattern: 'P-\d+'}
      therapy: drug_class
      os_event: *event
      tmb: {column: tmb, unit: mutations per Mb}
  tcga_wes:
    note: MC3 for 27 cancers, and older call sets for six, melanoma among them.
    study: tcga
    credit: The TCGA Research Network; TCGA-CDR (Liu et al. 2018); through TCGAmutations and SomaticCancerAlterations
    mutations: ../shared/cohorts/tcga_wes/variants.maf.tsv.gz
    samples: ../shared/cohorts/tcga_wes/patients.tsv.gz
    columns:
      cancer_type: type
      os_time: {column: OS.time, unit: days}
      os_event: {column: OS, labels: {1: event, 0: censored}}
      pfs_time: {column: PFI.time, unit: days}
      pfs_event: {column: PFI, labels: {1: event, 0: censored}}
