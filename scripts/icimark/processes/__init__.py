"""Mutations in biological processes (Patterson and Auslander 2022).

The data            study, sets, carriers
The classifiers     classifiers, over the kernels in selectors, forest and boosting; nodes
The search          screen, selection
Its audit           permutation, nested, audit
Its jobs            batches, then conclusion; summary sets the methods side by side
The saved models    discovery, fitting, panels, tmb
The chosen ones     against_tmb, importance, robustness, networks, subsets
"""
