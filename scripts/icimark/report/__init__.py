"""The HTML report: a summary, each section's exhibits, and the methods as they were run."""
