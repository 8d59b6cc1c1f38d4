"""Components of the search graph."""
