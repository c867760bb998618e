"""How objects of the types that the C does not know pass to Scheme.

NumPy is never imported here. If a program has not imported it, it has none of its arrays.
"""

from __future__ import annotations

import itertools
import numbers
import re
import sys
from collections.abc import Mapping
from typing import Any

from schemeopt.embed.handles import Handle

# As from_python.c numbers them. The C tries a BUFFER by itself, and calls `adapt` if that fails.
_OPAQUE, _MAPPING, _NDARRAY, _BUFFER, _ADAPTED = range(5)
# The versions of NumPy whose arrays buffers.c can read directly.
_KNOWN_NUMPY = ("1.", "2.")

# The `struct` formats that have a SRFI 4 vector.
_NUMERIC_FORMAT = re.compile("[@=<]?[bhilqnBHILQNfd]")


def kind_of(type_: type, has_buffer: bool) -> int:
    """What holds for all objects of a type, so that the C need not ask about each."""
    if _is_handle(type_) or issubclass(type_, numbers.Complex):
        return _ADAPTED
    if issubclass(type_, Mapping):
        return _MAPPING
    if type_ is _class("ndarray") and sys.modules["numpy"].__version__.startswith(_KNOWN_NUMPY):
        return _NDARRAY
    # A memoryview is viewed afresh, so that its owner can release it whatever Scheme keeps.
    is_special = issubclass(type_, (memoryview, _class("generic"), _class("MaskedArray", "ma")))
    if has_buffer and not is_special:
        return _BUFFER
    return _ADAPTED if has_buffer or hasattr(type_, "__array__") else _OPAQUE


def adapt(value: Any) -> complex | memoryview | None:
    """A plain number, or a view of an array of numbers; or None if the value is to be opaque."""
    if _is_handle(type(value)):
        raise TypeError("the handle belongs to another Scheme module")
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Complex):
        return float(value) if isinstance(value, numbers.Real) else complex(value)
    if isinstance(value, _class("generic")):
        return bool(value) if isinstance(value, _class("bool_")) else None
    if isinstance(value, _class("MaskedArray", "ma")) and sys.modules["numpy.ma"].is_masked(value):
        raise TypeError("Scheme would not see the array's mask; pass its filled() or compressed()")
    return _view_of(value)


def _view_of(value: Any) -> bool | memoryview | None:
    problem = f"Scheme has no vector for the items of this {type(value).__name__}"
    try:
        view = memoryview(value)
    except TypeError:
        return _view_of_column(value)
    except ValueError as fault:
        raise TypeError(f"{problem}: {fault}") from None
    if _NUMERIC_FORMAT.fullmatch(view.format):
        return view
    with view:
        if view.ndim > 0:
            raise TypeError(f"{problem}: {view.format!r}")
        return bool(value) if view.format == "?" else None


def _view_of_column(value: Any) -> memoryview | None:
    """For an object such as a pandas Series, which wraps one dimension of NumPy's numbers."""
    dtype = getattr(value, "dtype", None)
    if not (isinstance(dtype, _class("dtype")) and getattr(value, "ndim", None) == 1):
        return None
    if dtype.kind not in "iuf":
        return None
    view = memoryview(sys.modules["numpy"].asarray(value)).toreadonly()
    return view if _NUMERIC_FORMAT.fullmatch(view.format) else None


def entries_of(mapping: Mapping[Any, Any]) -> tuple[Any, ...]:
    """The keys and the values, by turns."""
    return tuple(itertools.chain.from_iterable([(key, value) for key, value in mapping.items()]))


def pins_buffer(array: Any) -> bool:
    """Does holding on to this array keep some object from being resized or closed?"""
    while isinstance(array, _class("ndarray")):
        array = array.base
    return not (array is None or isinstance(array, bytes) or hasattr(array, "__array__"))


def _is_handle(type_: type) -> bool:
    # The types of the modules that release 0.1.0 built have only the name.
    is_named = (type_.__module__, type_.__name__) == ("schemeopt", "Handle")
    return is_named or issubclass(type_, Handle)


class _Absent:
    """Has no instances."""


def _class(name: str, package: str = "") -> type[Any]:
    """One of NumPy's classes, if it has been imported."""
    module = sys.modules.get(f"numpy.{package}" if package else "numpy")
    return getattr(module, name, _Absent)
