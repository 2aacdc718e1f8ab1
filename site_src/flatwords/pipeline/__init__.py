"""Plan, run and store a report's results.

In reading order: `sources` fingerprints the inputs, `plan` lists the `jobs`, `run` has `workers` carry out
the `tasks` of those that are not saved yet, `store` writes them, and `view` hands them to figures and pages.
"""
