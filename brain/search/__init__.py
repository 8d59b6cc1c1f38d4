"""Searching, asking and listing."""
