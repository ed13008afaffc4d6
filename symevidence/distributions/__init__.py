"""Distributions, one to a file. Each serves for data and for parameters alike."""
