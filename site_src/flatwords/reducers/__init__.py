"""Ways to flatten a index of vectors. Each module imports its own library, so `table` stays light."""
