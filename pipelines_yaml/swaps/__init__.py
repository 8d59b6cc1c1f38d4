"""The shipped swaps."""
