"""Haystack components that need a brain's catalog or its notes. The loader fills a null `catalog` or `brain`."""
