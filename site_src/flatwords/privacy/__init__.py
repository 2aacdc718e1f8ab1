"""Keeping what a report does not publish out of its git repository."""
