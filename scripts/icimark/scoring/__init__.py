"""Applying models to cohorts: which fit serves a sample, and whether it saw the patient."""
