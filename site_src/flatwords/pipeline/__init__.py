"""Results: planned from the report, computed once, saved as JSON and read back."""
