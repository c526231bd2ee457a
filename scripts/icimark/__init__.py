"""Discover, audit and apply predictors of response to immune checkpoint inhibitors."""

__version__ = "0.1.0"
