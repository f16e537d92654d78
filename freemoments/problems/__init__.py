"""Each command, as a function from arguments to a result with named quantities."""
