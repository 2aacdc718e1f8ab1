"""Reading: sources, downloads, vector formats, tables and word lists."""
