"""Notion exports, zipped or unpacked."""
