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
