"""Rows for SRFI 4: the same few for each type of element."""

from schemeopt.primitives.row import Flag, Primitive, Requirement
from schemeopt.primitives.types import (
    ANY,
    BOOLEAN,
    BYTEVECTOR,
    EXACT_INTEGER,
    FIXNUM,
    FLONUM,
    LIST,
    NUMERIC_VECTOR,
    REAL,
    UNSPECIFIED,
    Type,
)

_ELEMENTS = {
    **dict.fromkeys(("u8", "s8", "u16", "s16", "u32", "s32"), FIXNUM),
    **dict.fromkeys(("u64", "s64"), EXACT_INTEGER),
    **dict.fromkeys(("f32", "f64"), FLONUM),
}


def _rows(tag: str, element: Type) -> tuple[Primitive, ...]:
    name = f"{tag}vector"
    vector = NUMERIC_VECTOR | (BYTEVECTOR if tag == "u8" else 0)
    stored = REAL if element == FLONUM else element
    typed = Requirement(f"{name}?", (0,), f"expected {'a' if tag[0] == 'u' else 'an'} {name}")
    in_range = Requirement(f"%{name}-index?", (0, 1), "index out of range")
    # Not PURE: a host may take back an external vector's memory, and leave it empty.
    read = Flag.DISCARD | Flag.SIMPLE
    build = Flag.DISCARD | Flag.OPAQUE
    return (
        Primitive(f"{name}?", (ANY,), BOOLEAN, Flag.PREDICATE, c_name=f"scm_is_{name}"),
        Primitive(f"%{name}-index?", (vector, FIXNUM), BOOLEAN, read,
                  c_name=f"scm_is_{name}_index"),
        Primitive(f"{name}-length", (vector,), FIXNUM, read, c_name=f"scm_{name}_length",
                  requires=(typed,)),
        Primitive(f"{name}-ref", (vector, FIXNUM), element, read if element == FIXNUM else build,
                  c_name=f"scm_{name}_ref", requires=(typed, in_range)),
        Primitive(f"{name}-set!", (vector, FIXNUM, stored), UNSPECIFIED,
                  Flag.OPAQUE | (Flag.NONE if element == FLONUM else Flag.NO_ALLOCATION),
                  c_name=f"scm_{name}_set", requires=(typed, in_range)),
        Primitive(f"make-{name}", (FIXNUM,), vector, build, optional=(stored,),
                  c_name=f"scm_make_{name}"),
        Primitive(f"list->{name}", (LIST,), vector, build, c_name=f"scm_list_to_{name}"),
        Primitive(f"{name}->list", (vector,), LIST, build, c_name=f"scm_{name}_to_list",
                  requires=(typed,)),
    )  # fmt: skip


ROWS = tuple(row for tag, element in _ELEMENTS.items() for row in _rows(tag, element))
