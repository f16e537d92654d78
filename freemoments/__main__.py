"""``python -m freemoments``."""

from freemoments.cli.main import main

if __name__ == "__main__":
    main()
