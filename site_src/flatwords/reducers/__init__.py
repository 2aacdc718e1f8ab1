"""Dimensionality reduction, a module for each method. `registry` lists them without importing any."""
