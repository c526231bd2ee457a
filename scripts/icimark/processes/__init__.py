"""Mutations in biological processes (Patterson and Auslander 2022).

study, sets                   the labelled samples, and the gene sets
selectors, forest, boosting   the classifiers, each a kernel over many gene sets
screen, selection, batches    every set's AUC, and the rule that picks among them
permutation, nested, audit    how much of the winner's accuracy is selection
discovery, fitting, panels    the saved models, and their refits for gene panels
summary                       the methods side by side
against_tmb, importance,
robustness, networks, subsets the closer look at the chosen processes
"""
