"""Rows for the equivalence predicates, their hash functions, and booleans."""

from schemeopt.base import datum
from schemeopt.base.datum import Datum
from schemeopt.primitives.machine import type_predicate
from schemeopt.primitives.row import CannotFold, Chain, Flag, Primitive
from schemeopt.primitives.types import (
    ANY,
    BOOLEAN,
    FALSE,
    FIXNUM,
    NUMBER,
    PROCEDURE,
    UNSPECIFIED,
    type_of,
)

_COMPARISON_STEPS = 1000
_HASH = Flag.DISCARD | Flag.UNRESTRICTED | Flag.SIMPLE
_IDENTITY = Flag.PREDICATE | Flag.COMPARES_IDENTITY | Flag.TESTS_SAMENESS


def fold_eq(left: Datum, right: Datum) -> bool:
    same = datum.eqv(left, right)
    if same and type_of(left) & NUMBER & ~FIXNUM:
        # Whether two such numbers are one object is settled only when the C is emitted.
        raise CannotFold
    return same


def _fold_equal(left: Datum, right: Datum) -> bool:
    """Compares part by part, and gives up after a while, since a literal may be circular."""
    pending = [(left, right)]
    for _ in range(_COMPARISON_STEPS):
        if not pending:
            return True
        match pending.pop():
            case datum.Pair() as one, datum.Pair() as other:
                pending += [(one.cdr, other.cdr), (one.car, other.car)]
                same = True
            case datum.Vector() as one, datum.Vector() as other:
                pending += zip(one.items, other.items, strict=False)
                same = len(one.items) == len(other.items)
            case datum.String() as one, datum.String() as other:
                same = one.text == other.text
            case datum.Bytevector() as one, datum.Bytevector() as other:
                same = one.data == other.data
            case datum.NumericVector(), datum.NumericVector():
                raise CannotFold
            case one, other:
                same = datum.eqv(one, other)
        if not same:
            return False
    raise CannotFold


ROWS = (
    Primitive("eq?", (ANY, ANY), BOOLEAN, _IDENTITY, c_name="scm_is_eq", fold=fold_eq),
    Primitive("eqv?", (ANY, ANY), BOOLEAN, _IDENTITY, c_name="scm_is_eqv", fold=datum.eqv),
    Primitive("equal?", (ANY, ANY), BOOLEAN,
              Flag.DISCARD | Flag.UNRESTRICTED | Flag.NO_ALLOCATION | Flag.OPAQUE
              | Flag.COMPARES_CONTENTS | Flag.TESTS_SAMENESS,
              c_name="scm_is_equal", fold=_fold_equal),
    Primitive("%hash-eqv", (ANY,), FIXNUM, _HASH, c_name="scm_hash_eqv"),
    Primitive("%hash-equal", (ANY,), FIXNUM, _HASH, c_name="scm_hash_equal"),
    # Tables use these two, once `%seed-hashes!` has run. `reach` is how much of the key to read.
    Primitive("%table-hash-eqv", (ANY,), FIXNUM, _HASH, c_name="scm_table_hash_eqv"),
    # (%table-hash-equal key reach)
    Primitive("%table-hash-equal", (ANY, FIXNUM), FIXNUM, Flag.DISCARD | Flag.SIMPLE,
              c_name="scm_table_hash_equal"),
    Primitive("%seed-hashes!", (), UNSPECIFIED, Flag.SIMPLE, c_name="scm_seed_hashes"),
    Primitive("%needs-two-arguments?", (PROCEDURE,), BOOLEAN,
              Flag.PURE | Flag.INFALLIBLE | Flag.NO_ALLOCATION, c_name="scm_needs_two_arguments"),
    # (%accepts? procedure count), for a count below 8
    Primitive("%accepts?", (PROCEDURE, FIXNUM), BOOLEAN,
              Flag.PURE | Flag.INFALLIBLE | Flag.NO_ALLOCATION, c_name="scm_accepts"),
    type_predicate("not", FALSE, "scm_is_false"),
    type_predicate("boolean?", BOOLEAN, "scm_is_boolean"),
    Primitive("boolean=?", (BOOLEAN, BOOLEAN), BOOLEAN,
              Flag.PURE | Flag.NO_ALLOCATION | Flag.OPAQUE, rest=BOOLEAN, chain=Chain.PAIRWISE,
              c_name="scm_booleans_equal", library="vectors",
              fold=lambda first, *others: all(other is first for other in others)),
)  # fmt: skip
