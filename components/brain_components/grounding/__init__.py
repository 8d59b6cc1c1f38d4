"""Ties an answer to its evidence: citation markers, quotable spans, and checks for unsupported claims."""
