"""Exact odds and best play, from the same rule text that is played."""
