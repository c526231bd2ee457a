"""How well scores predict response. Evaluation reads only scores and sample tables."""
