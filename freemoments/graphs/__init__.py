"""Rooted multigraphs: canonical form, enumeration, formulas and values."""
