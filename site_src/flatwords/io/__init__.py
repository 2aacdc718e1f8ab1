"""From the name of a file to the rows that go on a map.

1. `sources` finds a source's files (`catalogue`, `hub`, `download`), and `fingerprint` hashes them.
2. `unpack` gives their bytes, `signatures` tells what they are, and `encoding` turns them into text.
3. `read` hands them to one of the `formats`, which gives `rows.Rows`. A table goes by way of `tables`.
4. `selection` picks rows as they stream past, by their order or by a `wordlist`, and only those are parsed.
"""
