"""One module per kind of result. Each has `prepare(order)`, which returns the function that computes it."""
