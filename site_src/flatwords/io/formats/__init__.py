"""One reader per kind of vector file. Each turns a file into `Rows`."""
