"""Haystack components that need a brain's catalog, notes or settings."""
