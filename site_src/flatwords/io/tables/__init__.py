"""The one table reader, and what its columns are for."""
