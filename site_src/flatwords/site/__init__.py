"""Chapters and figures become a checked site."""
