"""`python -m hbrain`."""

from hbrain.cli import main

if __name__ == "__main__":
    main()
