"""report.toml: its keys, and the checks on them."""
