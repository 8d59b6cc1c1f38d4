"""A Notion workspace, read through its API."""
