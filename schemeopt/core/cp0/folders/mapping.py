"""`map`, `for-each` and their kin: unrolled over short sequences, or written out as loops.

Either way the calls of the procedure come into sight, so that it can be inlined. They go from left
to right, and stop at the end of the shortest sequence.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.datum import NULL, String, Vector
from schemeopt.core.cp0.folders.control import check_procedure
from schemeopt.core.cp0.folders.table import PrimitiveCall, When, elements_of, folder
from schemeopt.core.cp0.operands import visit
from schemeopt.core.cp0.residual import build_let, build_seq, build_sequence
from schemeopt.core.cp0.results import constant_of, replace_result, result_of
from schemeopt.core.cp0.state import EFFECT, Operand
from schemeopt.core.forms import VOID, make_let
from schemeopt.core.ir import (
    Call,
    Clause,
    Const,
    Expr,
    If,
    Lambda,
    Letrec,
    PrimRef,
    Ref,
    Seq,
    Variable,
)

# The longest constant sequence to unroll over. A call of `list` may have any length, since each of
# its elements is in the source already.
_MAX_UNROLLED = 4
_UNROLLED = "unrolled the loop"
_OPENED = "wrote the loop out, so that its procedure can be inlined"


def _builds_result(call: PrimitiveCall) -> bool:
    """Is this a `map` or a `vector-map` whose value is wanted?"""
    return call.row.name in ("map", "vector-map") and call.context is not EFFECT


def _may_have_bounds(call: PrimitiveCall, sequences: Sequence[Operand]) -> bool:
    """Could this be SRFI 13's (string-for-each f s start [end]), and not a walk of two strings?"""
    if call.row.name != "string-for-each" or len(sequences) not in (2, 3):
        return False
    return not isinstance(constant_of(visit(sequences[1])), String)


def _collect(call: PrimitiveCall, calls: Sequence[Expr], constructor: str) -> Expr:
    """The calls in order: for their effects, or as the elements of a list or vector.

    Nested `let`s fix the order. The result is built after the last call, so a call that returns
    twice makes a new one and leaves the first alone, as R7RS requires.
    """
    if not _builds_result(call):
        return build_sequence(calls or [VOID], call.context, call.scope)
    if not calls and constructor == "list":
        return Const(NULL)
    results = [call.temporary("result") for _ in calls[1:]]
    body: Expr = call.primitive(constructor, *[Ref(result) for result in results], *calls[-1:])
    for result, value in reversed(list(zip(results, calls, strict=False))):
        body = make_let([result], [value], body)
    return body


@folder("map", "for-each", unsafe=True)
def over_nothing(call: PrimitiveCall, procedure: Operand, *lists: Operand) -> Expr | None:
    """(map f '()) => '(). It is unsafe because nothing checks the other operands."""
    if any([constant_of(visit(operand)) is NULL for operand in lists]):
        return call.becomes(_collect(call, [], "list"))
    return None


@folder(
    *("map", "for-each", "vector-map", "vector-for-each", "string-for-each"),
    unsafe=True,
    remark="dropped it, as it has no effect",
)
def without_effect(call: PrimitiveCall, procedure: Operand, *sequences: Operand) -> Expr | None:
    """(for-each car items) does nothing, if `car` is assumed not to fail."""
    if not _builds_result(call) and not _may_have_bounds(call, sequences):
        known = result_of(visit(procedure))
        is_simple_call = call.scope.round.effects.is_simple_call
        if type(known) is PrimRef and is_simple_call(known.primitive, len(sequences)):
            return call.becomes(VOID)
    return None


@folder("map", "for-each", when=When.UNLINKED, remark=_UNROLLED)
def unroll_known_lists(call: PrimitiveCall, procedure: Operand, *lists: Operand) -> Expr | None:
    """(map f (list a b)) => (let ((x a) (y b)) (let ((result (f x))) (list result (f y))))

    Every element is evaluated before the first call, as it was when the list was built. Safe code
    then checks that `f` is a procedure, even if the lists are empty. The new calls are not
    simplified until the next round.
    """
    # The elements of each list. A column of these rows holds the arguments of one call.
    rows = []
    for operand in lists:
        elements = elements_of(operand)
        if elements is None:
            return None
        rows.append(elements)
    are_constants = all([constant_of(visit(operand)) is not None for operand in lists])
    if are_constants and max([len(row) for row in rows]) > _MAX_UNROLLED:
        return None

    callee = call.temporary("f", shared=True)
    items = [[call.temporary("item") for _ in row] for row in rows]
    calls = [
        Call(Ref(callee), tuple([Ref(item) for item in column]), call.site)
        for column in zip(*items, strict=False)
    ]
    body = _collect(call, calls, "list")
    if not call.scope.round.options.unsafe:
        body = build_seq(check_procedure(call, callee), body, call.context, call.scope)
    for operand, variables, row in reversed(list(zip(lists, items, rows, strict=True))):
        body = replace_result(visit(operand), build_let(variables, row, body, call.site))
    result = build_let([callee], [visit(procedure)], body, call.site)
    return call.becomes(result, using=[procedure, *lists])


@folder("for-each", when=When.UNLINKED, unsafe=True, remark=_OPENED)
def list_loop(call: PrimitiveCall, procedure: Operand, *lists: Operand) -> Expr:
    """Write (for-each f items) out as a loop, and likewise for several lists.

        (unless (null? items)
          (let loop ((cell items))
            (let ((next (cdr cell)))
              (if (null? next) (f (car cell)) (begin (f (car cell)) (loop next))))))

    Looking ahead makes the last call a tail call. It assumes that `f` does not change the lists,
    which R7RS forbids. It is unsafe because nothing checks that they are lists.
    """
    callee = call.temporary("f", shared=True)
    starts, cells, nexts = [
        [call.temporary(name, shared=True) for _ in lists] for name in ("items", "cell", "next")
    ]

    def step() -> Expr:
        heads = [call.primitive("car", Ref(cell)) for cell in cells]
        return Call(Ref(callee), tuple(heads), call.site)

    def unless_ended(tails: Sequence[Variable], ended: Expr, otherwise: Expr) -> Expr:
        test: Expr = call.primitive("null?", Ref(tails[-1]))
        for tail in reversed(tails[:-1]):
            test = If(call.primitive("null?", Ref(tail)), Const(True), test)
        return If(test, ended, otherwise)

    loop = call.temporary("loop", shared=True)
    tails = [call.primitive("cdr", Ref(cell)) for cell in cells]
    again = Seq(step(), _jump(call, loop, nexts))
    body = make_let(nexts, tails, unless_ended(nexts, step(), again))
    started = _loop(call, loop, cells, body, _jump(call, loop, starts))
    return call.is_defined_as([callee, *starts], unless_ended(starts, VOID, started))


@folder(
    *("vector-map", "vector-for-each", "string-for-each"),
    when=When.UNLINKED,
    unsafe=True,
    remark=_UNROLLED,
)
def unroll_constants(call: PrimitiveCall, procedure: Operand, *sequences: Operand) -> Expr | None:
    """(vector-for-each f '#(a b)) => (begin (f 'a) (f 'b)), once the `vector-ref`s are folded."""
    lengths = []
    for operand in sequences:
        value = constant_of(visit(operand))
        if not isinstance(value, Vector | String):
            return None
        lengths.append(len(value.items if isinstance(value, Vector) else value.text))
    if min(lengths) > _MAX_UNROLLED:
        return None
    callee = call.temporary("f", shared=min(lengths) > 1)
    variables = [call.temporary("sequence", shared=True) for _ in sequences]
    calls = [_on_elements(call, callee, variables, Const(index)) for index in range(min(lengths))]
    return call.is_defined_as([callee, *variables], _collect(call, calls, "vector"))


@folder(
    *("vector-map", "vector-for-each", "string-for-each"),
    when=When.UNLINKED,
    unsafe=True,
    remark=_OPENED,
)
def indexed_loop(call: PrimitiveCall, procedure: Operand, *sequences: Operand) -> Expr | None:
    """Write (vector-for-each f v) out as a loop, and likewise for strings or several sequences.

        (unless (= count 0)
          (let loop ((index 0))
            (let ((next (+ index 1)))
              (if (= next count) (f (vector-ref v index))
                  (begin (f (vector-ref v index)) (loop next))))))

    `count` is the length of the shortest. Looking ahead makes the last call a tail call.
    """
    if _builds_result(call) or _may_have_bounds(call, sequences):
        return None
    callee, count, loop, index, following = [
        call.temporary(name, shared=True) for name in ("f", "count", "loop", "index", "next")
    ]
    variables = [call.temporary("sequence", shared=True) for _ in sequences]
    lengths = [call.primitive(f"{_kind(call)}-length", Ref(each)) for each in variables]
    shortest = lengths[0] if len(lengths) == 1 else call.primitive("min", *lengths)

    is_last = call.primitive("=", Ref(following), Ref(count))
    last, other = [_on_elements(call, callee, variables, Ref(index)) for _ in range(2)]
    choice = If(is_last, last, Seq(other, _jump(call, loop, [following])))
    body = make_let([following], [call.primitive("+", Ref(index), Const(1))], choice)
    started = _loop(call, loop, [index], body, Call(Ref(loop), (Const(0),), call.site))
    whole = If(call.primitive("=", Ref(count), Const(0)), VOID, started)
    return call.is_defined_as([callee, *variables], make_let([count], [shortest], whole))


def _kind(call: PrimitiveCall) -> str:
    return "string" if call.row.name.startswith("string") else "vector"


def _on_elements(
    call: PrimitiveCall, callee: Variable, sequences: Sequence[Variable], index: Expr
) -> Expr:
    """(callee (vector-ref sequence index) ...)"""
    elements = [call.primitive(f"{_kind(call)}-ref", Ref(each), index) for each in sequences]
    return Call(Ref(callee), tuple(elements), call.site)


def _jump(call: PrimitiveCall, loop: Variable, arguments: Sequence[Variable]) -> Expr:
    return Call(Ref(loop), tuple([Ref(argument) for argument in arguments]), call.site)


def _loop(
    call: PrimitiveCall, loop: Variable, params: Sequence[Variable], body: Expr, entry: Expr
) -> Expr:
    """(letrec ((loop (lambda params body))) entry)"""
    procedure = Lambda((Clause(tuple(params), None, body),), "loop", call.site.position, inner=True)
    return Letrec(((loop, procedure),), entry)
