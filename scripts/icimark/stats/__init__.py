"""Statistics that know nothing of cohorts or models."""
