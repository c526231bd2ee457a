"""Mutations in biological processes (Patterson and Auslander 2022).

study, sets                   the labelled samples, and the gene sets
selectors, forest, boosting   the classifiers, each a kernel over many gene sets
screen, selection, summary    every set's AUC, the rule that picks among them, and comparisons
permutation, nested, audit    how much of the winner's accuracy is selection
fitting, panels, tmb          the saved models
against_tmb, robustness,
subsets, networks             the closer look at the chosen processes
"""
