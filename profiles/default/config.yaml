# Snakemake applies this to every run of the workflow.
keep-going: true # one dead link must not cost the rest of the run
rerun-incomplete: true # a run that was killed picks up where it stopped
scheduler: greedy # starts jobs at once, with no solver
