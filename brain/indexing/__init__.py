"""Brings the catalog up to date with the sources, and the store up to date with the catalog."""
