"""Print the core tree as Scheme.

naming.py       chooses a name for each variable, and names the constants that are shared
expressions.py  turns the tree into S-expressions, with derived forms such as `cond` restored
layout.py       breaks the S-expressions into lines
"""

from schemeopt.core.printer.expressions import show, show_expression

__all__ = ["show", "show_expression"]
