"""Finding, naming and testing topics: arrays and strings in, values out."""
