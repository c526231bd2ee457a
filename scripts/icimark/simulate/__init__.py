"""The demo's simulated study. Only gene names and the layouts of the files are real."""
