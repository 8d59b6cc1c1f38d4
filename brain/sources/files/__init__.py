"""Folders and single files on disk."""
