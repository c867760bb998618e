"""Rows for vectors and bytevectors. `vector` is the back end's own: see machine.py."""

from collections.abc import Sequence

from schemeopt.base.datum import Datum
from schemeopt.primitives import numeric_vectors
from schemeopt.primitives.contents import (
    ArgumentOr,
    Element,
    Items,
    NewList,
    NewVector,
    Store,
    VectorOfAllElements,
)
from schemeopt.primitives.intervals import BYTES, LENGTHS
from schemeopt.primitives.machine import type_predicate
from schemeopt.primitives.numeric_vectors import WRITABLE
from schemeopt.primitives.row import INDEX_IN_RANGE, CannotFold, Flag, Primitive, Requirement, Slot
from schemeopt.primitives.types import (
    ANY,
    BOOLEAN,
    BYTEVECTOR,
    FIXNUM,
    LIST,
    PROCEDURE,
    UNSPECIFIED,
    VECTOR,
)
from schemeopt.primitives.unboxed import raw_elements

_RANGE = (FIXNUM, FIXNUM)
_MEASURE = Flag.PURE | Flag.SIMPLE
_ACCESS = Flag.INFALLIBLE | Flag.NO_ALLOCATION
_BYTES = raw_elements("u8", BYTEVECTOR, FIXNUM)
_NEW_BYTES = Flag.DISCARD | Flag.OPAQUE

_IN_VECTOR = Requirement("%vector-index?", (0, 1), "index out of range")
_IN_BYTEVECTOR = Requirement("%bytevector-index?", (0, 1), "index out of range")


def _item(items: Sequence[Datum], index: int) -> Datum:
    if not 0 <= index < len(items):
        raise CannotFold
    return items[index]


_VECTORS = (
    type_predicate("vector?", VECTOR, "scm_is_vector"),
    Primitive("%vector-index?", (VECTOR, FIXNUM), BOOLEAN,
              _MEASURE | Flag.TESTS_INDEX | Flag.INSPECTS, c_name="scm_is_vector_index",
              fold=lambda vector, index: 0 <= index < len(vector.items), demand=INDEX_IN_RANGE),
    Primitive("vector-length", (VECTOR,), FIXNUM, _MEASURE | Flag.INSPECTS | Flag.GIVES_LENGTH,
              c_name="scm_vector_length", fold=lambda vector: len(vector.items),
              result_range=LENGTHS),
    Primitive("vector-ref", (VECTOR, FIXNUM), ANY, Flag.DISCARD | _ACCESS | Flag.INSPECTS,
              c_name="scm_vector_ref", requires=(_IN_VECTOR,), slot=Slot.ELEMENT,
              fold=lambda vector, index: _item(vector.items, index), returns=Element(0, at=1)),
    Primitive("vector-set!", (VECTOR, FIXNUM, ANY), UNSPECIFIED, _ACCESS | Flag.HAS_BARRIER,
              c_name="scm_vector_set", requires=(_IN_VECTOR,), slot=Slot.ELEMENT,
              stores=Store(2, into=Element(0, at=1))),
    Primitive("make-vector", (FIXNUM,), VECTOR, Flag.DISCARD | Flag.TAKES_LENGTH, optional=(ANY,),
              c_name="scm_make_vector", returns=NewVector(ArgumentOr(1, 0))),
    Primitive("list->vector", (LIST,), VECTOR, Flag.DISCARD, c_name="scm_list_to_vector",
              returns=NewVector(Items(0))),
    Primitive("vector->list", (VECTOR,), LIST, Flag.DISCARD, optional=_RANGE,
              c_name="scm_vector_to_list", returns=NewList(Element(0))),
    Primitive("vector-copy", (VECTOR,), VECTOR, Flag.DISCARD, optional=_RANGE,
              c_name="scm_vector_copy", returns=NewVector(Element(0))),
    Primitive("vector-copy!", (VECTOR, FIXNUM, VECTOR), UNSPECIFIED, Flag.NO_ALLOCATION,
              optional=_RANGE, c_name="scm_vector_copy_into",
              stores=Store(Element(2), into=Element(0))),
    Primitive("vector-fill!", (VECTOR, ANY), UNSPECIFIED, Flag.NO_ALLOCATION, optional=_RANGE,
              c_name="scm_vector_fill", stores=Store(1, into=Element(0))),
    Primitive("vector-append", (), VECTOR, Flag.DISCARD, rest=VECTOR, c_name="scm_vector_append",
              library="vectors", returns=VectorOfAllElements()),
    Primitive("%concatenate-vectors", (LIST,), VECTOR, Flag.DISCARD,
              c_name="scm_concatenate_vectors"),
    Primitive("vector-map", (PROCEDURE, VECTOR), VECTOR, rest=VECTOR, library="vectors"),
    Primitive("vector-for-each", (PROCEDURE, VECTOR), UNSPECIFIED, rest=VECTOR, library="vectors"),
    # Where vector-map gathers its results: see vectors.h.
    Primitive("%make-results", (FIXNUM,), VECTOR, Flag.DISCARD, c_name="scm_make_results",
              returns=NewVector()),
    Primitive("%add-result!", (VECTOR, FIXNUM, ANY), VECTOR, c_name="scm_add_result",
              stores=Store(2, into=Element(0, at=1)), returns=0),
)  # fmt: skip

_BYTEVECTORS = (
    type_predicate("bytevector?", BYTEVECTOR, "scm_is_u8vector"),
    Primitive("%bytevector-index?", (BYTEVECTOR, FIXNUM), BOOLEAN, _MEASURE | Flag.TESTS_INDEX,
              c_name="scm_is_u8vector_index", demand=INDEX_IN_RANGE,
              fold=lambda bytevector, index: 0 <= index < len(bytevector.data)),
    Primitive("%byte?", (FIXNUM,), BOOLEAN, _MEASURE, c_name="scm_is_byte",
              fold=lambda number: 0 <= number <= 255, tests_range=BYTES, demand="a byte"),
    Primitive("bytevector-length", (BYTEVECTOR,), FIXNUM, _MEASURE | Flag.GIVES_LENGTH,
              c_name="scm_u8vector_length", fold=lambda bytevector: len(bytevector.data),
              result_range=LENGTHS),
    Primitive("bytevector-u8-ref", (BYTEVECTOR, FIXNUM), FIXNUM, Flag.DISCARD | Flag.SIMPLE,
              c_name="scm_u8vector_ref", requires=(_IN_BYTEVECTOR,), on_fixnums=_BYTES.load,
              fold=lambda bytevector, index: _item(bytevector.data, index), result_range=BYTES),
    Primitive("bytevector-u8-set!", (BYTEVECTOR, FIXNUM, FIXNUM), UNSPECIFIED, Flag.SIMPLE,
              c_name="scm_bytevector_set", on_fixnums=_BYTES.store._replace(guard=None),
              requires=(_IN_BYTEVECTOR, Requirement("%byte?", (2,), "not a byte"), WRITABLE)),
    Primitive("make-bytevector", (FIXNUM,), BYTEVECTOR, _NEW_BYTES | Flag.TAKES_LENGTH,
              optional=(FIXNUM,), c_name="scm_make_bytevector"),
    Primitive("bytevector", (), BYTEVECTOR, _NEW_BYTES, rest=FIXNUM, c_name="scm_bytevector",
              library="vectors"),
    Primitive("%list->bytevector", (LIST,), BYTEVECTOR, _NEW_BYTES,
              c_name="scm_list_to_bytevector"),
    Primitive("bytevector-copy", (BYTEVECTOR,), BYTEVECTOR, _NEW_BYTES, optional=_RANGE,
              c_name="scm_bytevector_copy"),
    Primitive("bytevector-copy!", (BYTEVECTOR, FIXNUM, BYTEVECTOR), UNSPECIFIED,
              Flag.NO_ALLOCATION | Flag.OPAQUE, optional=_RANGE, c_name="scm_bytevector_copy_into",
              requires=(WRITABLE,)),
    Primitive("bytevector-append", (), BYTEVECTOR, _NEW_BYTES, rest=BYTEVECTOR,
              c_name="scm_bytevector_append", library="vectors"),
    Primitive("%concatenate-bytevectors", (LIST,), BYTEVECTOR, _NEW_BYTES,
              c_name="scm_concatenate_bytevectors"),
)  # fmt: skip

_HEAP = (
    Primitive("%allocated-bytes", (), FIXNUM, Flag.SIMPLE, c_name="scm_allocated_bytes"),
)  # fmt: skip

ROWS = (*_VECTORS, *_BYTEVECTORS, *numeric_vectors.ROWS, *_HEAP)
