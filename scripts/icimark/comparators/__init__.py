"""What the discovered models are compared with: signatures, TIDE, a forest, outside scores."""
