"""The `brain` command. Each command parses arguments, calls the Brain object and renders the result."""
