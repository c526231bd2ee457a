"""Models: each scores a cohort, and is saved as JSON. Higher means more likely to respond."""
