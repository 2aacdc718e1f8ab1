"""Checking that a table in report.toml gives a built-in experiment what it reads."""

from flatwords.experiments import ExperimentContext, FlatwordsError


def only_one(context: ExperimentContext, key: str) -> str:
    """Return the single name under `key`, such as "spaces"."""
    names = getattr(context.declared, key)
    if len(names) != 1:
        raise FlatwordsError(f'Give exactly one name in "{key}", not {len(names)}.')
    return names[0]
