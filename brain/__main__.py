"""`python -m brain` is the `brain` command."""

from brain.cli.main import main

if __name__ == "__main__":
    main()
