"""The forms that programs are made of, by subject. Each registers itself in `FORMS`."""

from fuzz.forms import binding, control, failures, indexing, large, loops, objects, rows  # noqa: F401
from fuzz.forms.table import FORMS

__all__ = ["FORMS"]
