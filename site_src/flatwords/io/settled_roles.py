"""How a source was read, for report.toml and for its author."""

from collections import defaultdict
from collections.abc import Collection

from flatwords.errors import FlatwordsError
from flatwords.io.columns import ROLES, Choices, group_spelling, with_role
from flatwords.io.rows import Rows
from flatwords.terminal import listing, shorten

MOST_LISTED = 12


def settled_choices(rows: Rows) -> list[tuple[str, str]]:
    """Return each filled role with its column's name. A build that is given these works nothing out."""
    filled = [(role, column.name) for role in ROLES for column in rows.columns if role in column.roles]
    # A label file's, if both files have one.
    first_id = next((pair for pair in filled if pair[0] == "id"), None)
    vector = [("vector", rows.vector)] if rows.vector else []
    return vector + [pair for pair in dict.fromkeys(filled) if pair[0] != "id" or pair == first_id]


def describe_roles(rows: Rows) -> list[str]:
    """List each role with its column and a sample value, then the columns that have none."""
    samples = {column.name: f'"{shorten(column.sample, 50)}"' for column in reversed(rows.columns)}
    lines = []
    for role, name in settled_choices(rows):
        sample = f"{rows.dims:,} numbers" if role == "vector" else samples[name]
        column = f"column {name}" if name.isdecimal() else name
        lines.append(f"  {role:<12}{column:<16} {sample}{' (not published)' * (role == 'id')}")
    if unused := list(dict.fromkeys(one.name for one in rows.columns if not one.roles and one.variety)):
        names = listing(map(shorten, unused), MOST_LISTED)
        lines.append(f"  {'not used':<12}{names} (never published; --column ROLE=NAME gives one a role)")
    return lines + _alike_groups(rows) + rows.notes


def _alike_groups(rows: Rows) -> list[str]:
    """A table's classes may differ in case alone, as letters do, so they are pointed out and not merged."""
    group, spellings = with_role(rows.columns, "group"), defaultdict(list)
    for name in dict.fromkeys(group.values if group else ()):
        spellings[group_spelling(name)].append(f'"{shorten(name)}"')
    alike = listing((" and ".join(names) for names in spellings.values() if names[1:]), MOST_LISTED)
    return [f"These count as separate groups: {alike}. If they are one, spell them alike."] if alike else []


def refuse_unused(choices: Choices, used: Collection[str]) -> None:
    """Refuse a `--column` that none of the files could meet. `used` holds the roles that were filled."""
    for role, name in choices:
        if name and role not in used:
            raise FlatwordsError(
                f'--column {role}={name}: none of the files has a column "{name}" that can be the {role}. '
                "`flatwords inspect` lists a table's columns."
            )
