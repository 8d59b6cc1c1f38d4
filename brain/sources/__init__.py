"""One module for each kind of source: each brings the catalog up to date with it."""
