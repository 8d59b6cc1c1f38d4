"""The `brain` command, which is also `python -m brain`."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["search"]:
        from brain.client.quick_search import forward

        if forward(sys.argv[2:]):
            return
    from brain.cli.main import main as run

    run()


if __name__ == "__main__":
    main()
