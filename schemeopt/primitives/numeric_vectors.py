"""Rows for SRFI 4: the same few for each type of element."""

from schemeopt.primitives.intervals import LENGTHS, Interval
from schemeopt.primitives.row import INDEX_IN_RANGE, Flag, Primitive, Requirement
from schemeopt.primitives.types import (
    ANY,
    BOOLEAN,
    BYTEVECTOR,
    DOUBLE,
    EXACT_INTEGER,
    FIXNUM,
    FLONUM,
    LIST,
    NUMERIC_VECTOR,
    REAL,
    UNSPECIFIED,
    Type,
)
from schemeopt.primitives.unboxed import raw_elements

# For a store into the first argument.
WRITABLE = Requirement("%writable?", (0,), "the array is read-only", needs_host=True)


def _rows(tag: str, element: Type, element_range: Interval | None = None) -> tuple[Primitive, ...]:
    """The rows for one type of vector, such as `f64vector`. A `u8vector` is a bytevector."""
    name = f"{tag}vector"
    vector = NUMERIC_VECTOR | (BYTEVECTOR if tag == "u8" else 0)
    stored = REAL if element == FLONUM else element
    typed = Requirement(f"{name}?", (0,), f"expected {'a' if tag[0] == 'u' else 'an'} {name}")
    in_range = Requirement(f"%{name}-index?", (0, 1), "index out of range")
    read = Flag.DISCARD | Flag.SIMPLE
    build = Flag.DISCARD | Flag.OPAQUE
    measure = Flag.PURE | Flag.SIMPLE
    is_real = element == FLONUM
    load, store = raw_elements(tag, vector, DOUBLE if is_real else FIXNUM, typed)
    return (
        Primitive(f"{name}?", (ANY,), BOOLEAN, Flag.PREDICATE, c_name=f"scm_is_{name}"),
        Primitive(f"%{name}-index?", (vector, FIXNUM), BOOLEAN, measure | Flag.TESTS_INDEX,
                  c_name=f"scm_is_{name}_index", requires=(typed,), demand=INDEX_IN_RANGE),
        Primitive(f"{name}-length", (vector,), FIXNUM, measure | Flag.GIVES_LENGTH,
                  c_name=f"scm_{name}_length", requires=(typed,), result_range=LENGTHS),
        Primitive(f"{name}-ref", (vector, FIXNUM), element, read if element == FIXNUM else build,
                  c_name=f"scm_{name}_ref", requires=(typed, in_range),
                  result_range=element_range, on_fixnums=None if is_real else load,
                  on_flonums=load if is_real else None),
        Primitive(f"{name}-set!", (vector, FIXNUM, stored), UNSPECIFIED,
                  Flag.OPAQUE | (Flag.NONE if is_real else Flag.NO_ALLOCATION),
                  c_name=f"scm_{name}_set", requires=(typed, in_range, WRITABLE),
                  on_fixnums=None if is_real else store, on_flonums=store if is_real else None),
        Primitive(f"make-{name}", (FIXNUM,), vector, build | Flag.TAKES_LENGTH,
                  optional=(stored,), c_name=f"scm_make_{name}"),
        Primitive(f"list->{name}", (LIST,), vector, build, c_name=f"scm_list_to_{name}"),
        Primitive(f"{name}->list", (vector,), LIST, build, c_name=f"scm_{name}_to_list",
                  requires=(typed,)),
    )  # fmt: skip


ROWS = (
    Primitive(
        "%writable?",
        (ANY,),
        BOOLEAN,
        Flag.PURE | Flag.SIMPLE,
        c_name="scm_is_writable",
        demand="a writable array",
    ),
    *_rows("u8", FIXNUM, Interval(0, 2**8 - 1)),
    *_rows("s8", FIXNUM, Interval(-(2**7), 2**7 - 1)),
    *_rows("u16", FIXNUM, Interval(0, 2**16 - 1)),
    *_rows("s16", FIXNUM, Interval(-(2**15), 2**15 - 1)),
    *_rows("u32", FIXNUM, Interval(0, 2**32 - 1)),
    *_rows("s32", FIXNUM, Interval(-(2**31), 2**31 - 1)),
    *_rows("u64", EXACT_INTEGER),
    *_rows("s64", EXACT_INTEGER),
    *_rows("f32", FLONUM),
    *_rows("f64", FLONUM),
)
