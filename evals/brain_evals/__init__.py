"""Evaluation: judged sets, metrics, comparisons and benchmarks."""
