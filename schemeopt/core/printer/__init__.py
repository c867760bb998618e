"""Print the core tree as Scheme: choose the names, make S-expressions, and lay them out."""

from schemeopt.core.printer.expressions import show, show_expression

__all__ = ["show", "show_expression"]
