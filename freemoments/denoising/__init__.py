"""One least-squares projection, and the bases of estimators that feed it."""
