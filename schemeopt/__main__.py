"""`python -m schemeopt` is the `schemeopt` command."""

from schemeopt.cli import main

main()
