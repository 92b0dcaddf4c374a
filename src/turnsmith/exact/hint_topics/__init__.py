"""Hints that one system's own solver gives."""
