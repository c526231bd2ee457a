# Both papers, from their public data. Every key is explained in docs/configuration.md.

title: Two melanoma predictors, reproduced and audited
results: results
mirror: null # a folder laid out as host/path; when set, the network is never used
exclude: [] # cohorts to leave out; what needs them is reported as not run
featured: [pairs15, leukocyte_proliferation]
claims: true
shipped_models: false # this run fits them
