"""Exact values, series and linear algebra. This package alone imports python-flint."""
