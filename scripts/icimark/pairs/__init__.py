"""Gene-pair discovery, in the order of the method.

`training` and `impute` prepare the genes. `scan` has steps 1 to 3, `cover` 4 and 5, `choose_k` 6,
and `models.pairs` the vote. `discover` joins them, and `audit` repeats them on resampled data.
"""
