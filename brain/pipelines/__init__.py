"""Finding, checking and running the YAML graphs."""
