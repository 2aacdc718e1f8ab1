"""Scores of a map against its full space. Arrays in, values out."""
