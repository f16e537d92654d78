"""The one result model, and its text, JSON, CSV, Markdown and LaTeX."""
