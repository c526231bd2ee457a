"""The configuration: one module of strict, typed settings for each part of the workflow."""
