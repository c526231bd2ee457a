"""Gene-pair discovery, in the order of the method.

`training`, `expressed` and `impute` prepare the genes. `scan` and `cells` have steps 1 to 3,
`cover` 4 and 5, `choose_k` 6, and `models.pairs` the vote. `discover` joins them, and `audit`
repeats them on resampled data. The kernels are built from `blocks`, `counters` and `lanes`.
"""
