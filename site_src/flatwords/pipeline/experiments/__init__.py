"""One module per experiment, found by its name. Each has a `run` function."""
