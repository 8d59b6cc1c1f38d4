"""Sets everything up and runs the tests: python scripts/run_tests.py [PYTEST ARGUMENTS]"""

import sys

import environment

EXTRAS = ("dev", "documents", "evals", "mcp", "pgvector", "qdrant", "tracing", "ui")

if __name__ == "__main__":
    environment.prepare(EXTRAS)
    sys.exit(environment.run("-m", "pytest", "--numprocesses=logical", "--maxprocesses=4", *sys.argv[1:]))
