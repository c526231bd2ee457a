"""Gene sets and per-sample tables, in one form. Only those that an analysis names are fetched."""


def gene_sets_file(name):
    return f"{RESULTS}/gene_sets/{name}.gmt"


def sample_values_file(name):
    return f"{RESULTS}/sample_values/{name}.tsv"
