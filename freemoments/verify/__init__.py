"""Checking the formulas of a paper."""
