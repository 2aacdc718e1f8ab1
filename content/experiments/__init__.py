"""The experiments of this report. Each module has a `run` function; docs/experiments.md explains them."""
