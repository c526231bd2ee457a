# For `snakemake --sdm conda`: Python from conda-forge, and the same pinned packages as `make`.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
