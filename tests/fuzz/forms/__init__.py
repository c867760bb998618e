"""The forms that programs are made of, by subject. Each registers itself in `FORMS`."""

from fuzz.forms import (  # noqa: F401
    binding,
    complexes,
    control,
    failures,
    huge,
    indexing,
    kernels,
    large,
    loops,
    objects,
    rows,
    storage,
)
from fuzz.forms.table import FORMS

__all__ = ["FORMS"]
