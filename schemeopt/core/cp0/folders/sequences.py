"""Pairs, lists, vectors and strings: trivial constructions, and parts of fresh ones."""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.datum import NULL, Bytevector, Char, Datum, String, Vector
from schemeopt.core.cp0.folders.table import PrimitiveCall, arguments_of, folder
from schemeopt.core.cp0.operands import visit
from schemeopt.core.cp0.residual import build_seq, build_sequence
from schemeopt.core.cp0.results import constant_of, replace_result
from schemeopt.core.cp0.state import Operand
from schemeopt.core.forms import FALSE
from schemeopt.core.ir import Const, Expr

_SKIPPED = "took the part without building the whole"
_EMPTY: dict[str, Datum] = {
    "list": NULL,
    "vector": Vector([]),
    "string": String(""),
    "bytevector": Bytevector(b""),
}
# For each accessor, the constructor whose arguments are the elements.
_CONSTRUCTORS = {"vector-ref": "vector", "string-ref": "string", "list-ref": "list"}


@folder(*_EMPTY)
def empty(call: PrimitiveCall, *elements: Operand) -> Expr | None:
    """(vector) => '#(). An empty object cannot be changed, and R7RS does not require a new one."""
    return None if elements else call.becomes(Const(_EMPTY[call.row.name]))


@folder("values", "append")
def only_argument(call: PrimitiveCall, *operands: Operand) -> Expr | None:
    """(values x) => x, and (append x) => x, whose last argument is neither checked nor copied."""
    return call.becomes(visit(operands[0]), using=operands) if len(operands) == 1 else None


@folder("memq", "memv", "member", "assq", "assv", "assoc")
def search_nothing(
    call: PrimitiveCall, key: Operand, items: Operand, *same: Operand
) -> Expr | None:
    """(memq x '()) => #f"""
    # Given a comparison, safe code must still check that it is a procedure.
    if same and not call.scope.round.options.unsafe:
        return None
    return call.becomes(FALSE) if constant_of(visit(items)) is NULL else None


def select(call: PrimitiveCall, whole: Operand, parts: Sequence[Expr], index: int) -> Expr:
    """Absorb the call as part `index` of the `parts` from which `whole` would be constructed.

    (car (cons a b)) => (begin b a)

    The parts could run in any order, so the selected one goes last and the others run for effect.
    """
    steps = [*parts[:index], *parts[index + 1 :], parts[index]]
    selected = build_sequence(steps, call.context, call.scope)
    return call.becomes(replace_result(visit(whole), selected), using=[whole])


@folder("car", remark=_SKIPPED)
def car(call: PrimitiveCall, pair: Operand) -> Expr | None:
    parts = arguments_of(pair, "cons") or arguments_of(pair, "list")
    return select(call, pair, parts, 0) if parts else None


@folder("cdr", remark=_SKIPPED)
def cdr(call: PrimitiveCall, pair: Operand) -> Expr | None:
    """(cdr (cons a b)) => (begin a b), and (cdr (list a b c)) => (begin a (list b c))."""
    if parts := arguments_of(pair, "cons"):
        return select(call, pair, parts, 1)
    if parts := arguments_of(pair, "list"):
        rest = build_seq(parts[0], call.primitive("list", *parts[1:]), call.context, call.scope)
        return call.becomes(replace_result(visit(pair), rest), using=[pair])
    return None


@folder(*_CONSTRUCTORS, remark=_SKIPPED)
def element(call: PrimitiveCall, sequence: Operand, position: Operand) -> Expr | None:
    """(vector-ref (vector a b) 0) => (begin b a). An index out of range is left to fail."""
    constructor = _CONSTRUCTORS[call.row.name]
    parts = arguments_of(sequence, constructor)
    if not parts:
        return None
    index = constant_of(visit(position))
    if type(index) is not int or not 0 <= index < len(parts):
        return None
    # `string` checks each of its arguments.
    is_checked = constructor == "string" and not call.scope.round.options.unsafe
    if is_checked and not all([isinstance(constant_of(part), Char) for part in parts]):
        return None
    return select(call, sequence, parts, index)
