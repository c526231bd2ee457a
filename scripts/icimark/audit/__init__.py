"""What the audits of all models share: resampling, the table of checks, and the verdict."""
