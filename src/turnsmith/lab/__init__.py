"""Playtests, comparisons, sweeps and reports."""
