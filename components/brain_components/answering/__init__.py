"""Components of the ask graph."""
