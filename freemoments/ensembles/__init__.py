"""Exact averages at finite size: Gaussian matrices, and matrices with independent entries."""
