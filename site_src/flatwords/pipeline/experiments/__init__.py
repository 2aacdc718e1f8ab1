"""The experiments that come with Flatwords. Each module has a `run` function, as a report's own does."""
