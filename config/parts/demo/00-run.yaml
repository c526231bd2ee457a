# The demo: a simulated study with a planted signal, written in the layouts of the real sources.

title: Demo on simulated data
results: results/demo
mirror: results/demo/simulated_mirror
demo: true
simulated: true
featured: [pairs, planted_process]
shipped_models: false # they know real melanoma, not the planted signal
