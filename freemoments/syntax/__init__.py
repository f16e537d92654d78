"""The one grammar for plain, Unicode and LaTeX text, and the printers that invert it."""
