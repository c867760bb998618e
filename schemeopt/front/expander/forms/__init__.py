"""Every special form, by family. Together they are the library (schemeopt syntax).

Derived forms such as `do` are expanded in Python, straight to the core tree, so no binding of the
user's can affect them. They become the shapes that Chez Scheme's expander gives its cp0.

    table.py          KEYWORDS, which importing the other files fills
    basic.py          quote, lambda, set!, define, begin, cond-expand, include
    conditionals.py   if, when, unless, and, or, cond, case
    binding.py        the let family, do, define-values
    control.py        guard, parameterize, delay
    foreign.py        c-declare and its kin
    keywords.py       define-syntax and its kin
    quasiquote.py     quasiquote
    records.py        define-record-type
"""

from schemeopt.front.expander.forms import (
    basic,
    binding,
    conditionals,
    control,
    foreign,
    keywords,
    quasiquote,
    records,
)
from schemeopt.front.expander.forms.table import KEYWORDS

__all__ = [
    "KEYWORDS",
    "basic",
    "binding",
    "conditionals",
    "control",
    "foreign",
    "keywords",
    "quasiquote",
    "records",
]
