"""Every special form, by family. Together they are the library (schemeopt syntax).

Derived forms become the shapes that Chez Scheme's expander gives its cp0.
"""

from schemeopt.front.expander.forms import (
    basic,
    binding,
    conditionals,
    control,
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
    "keywords",
    "quasiquote",
    "records",
]
