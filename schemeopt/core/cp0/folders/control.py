"""`apply`, `call-with-values` and `make-parameter`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from schemeopt.base.datum import String, Symbol
from schemeopt.core.cp0.bindings import letify
from schemeopt.core.cp0.folders.table import PrimitiveCall, When, arguments_of, elements_of, folder
from schemeopt.core.cp0.operands import known_result, simplify_call, visit
from schemeopt.core.cp0.results import after, replace_result, result_of
from schemeopt.core.cp0.state import VALUE, Application, Operand
from schemeopt.core.forms import (
    NOWHERE,
    VOID,
    call_primitive,
    called_primitive,
    let_clause,
    make_let,
)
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
    Set,
    Variable,
)

_MAX_SPREAD = 1000


def check_procedure(call: PrimitiveCall, variable: Variable) -> Expr:
    who, wanted = Const(Symbol(call.row.name)), Const(String("a procedure"))
    failure = call.primitive("%fail-type", who, wanted, Ref(variable))
    return If(call_primitive("procedure?", [Ref(variable)], NOWHERE), VOID, failure)


@folder("apply", remark="spread the list at compile time")
def spread(call: PrimitiveCall, *operands: Operand) -> Expr | None:
    """(apply f a (list b c)) => (f a b c), and (apply f (cons a b)) => (apply f a b)."""
    *leading, last = operands
    elements = elements_of(last)
    parts = arguments_of(last, "cons") if elements is None else elements
    if parts is None or len(parts) > _MAX_SPREAD:
        return None
    scope = call.scope.for_output()
    variables = [call.temporary("argument" if index else "f") for index in range(len(leading))]
    usages = [scope.bind(*pair) for pair in zip(variables, leading, strict=True)]
    arguments = [Operand(Ref(variable), scope) for variable in variables]
    arguments += [scope.ready_operand(part) for part in parts]
    operator = PrimRef(call.row) if elements is None else arguments.pop(0).expr
    body = simplify_call(operator, arguments, call.site, call.context, scope)
    return letify(usages, call.application, replace_result(visit(last), body), scope, [last])


@folder("apply", unsafe=True, remark="took the list apart for the procedure")
def destructure(call: PrimitiveCall, procedure: Operand, *operands: Operand) -> Expr | None:
    """(apply (lambda (x y) ...) l) => ((lambda (x y) ...) (car l) (car (cdr l)))"""
    known = known_result(visit(procedure), call.scope)
    if type(known) is not Lambda or len(known.clauses) != 1 or known.clauses[0].rest:
        return None
    missing = len(known.clauses[0].params) - (len(operands) - 1)
    if missing < 0:
        return None
    callee = call.temporary("f")
    given = [call.temporary("argument") for _ in operands[1:]]
    tails = [call.temporary("tail", shared=True) for _ in range(missing + 1)]
    heads = [call.temporary("argument") for _ in range(missing)]
    body: Expr = Call(Ref(callee), tuple([Ref(each) for each in given + heads]), call.site)
    for index in reversed(range(missing)):
        halves = [call.primitive(half, Ref(tails[index])) for half in ("car", "cdr")]
        body = make_let([heads[index], tails[index + 1]], halves, body)
    return call.is_defined_as([callee, *given, tails[0]], body)


@folder("call-with-values")
def pass_values(call: PrimitiveCall, producer: Operand, consumer: Operand) -> Expr | None:
    """(call-with-values (lambda () (values a b)) f) => (f a b)"""
    scope = call.scope.for_output()
    variables = [call.temporary("producer"), call.temporary("consumer")]
    usages = [scope.bind(variables[0], producer), scope.bind(variables[1], consumer)]
    production = Application((), VALUE, call.site)
    produced = scope.simplify(Ref(variables[0]), production)
    if production.used is None:
        return _keep_call(call, producer, None, consumer)

    result, rebuild = _innermost_result(produced, through_bindings=scope.round.linked)
    values = _values_of(result, scope.round.linked)
    if values is None:
        thunk = Lambda((Clause((), None, produced),), "", call.site.position, inner=True)
        return _keep_call(call, producer, thunk, consumer)
    arguments = [scope.ready_operand(value) for value in values]
    body = simplify_call(Ref(variables[1]), arguments, call.site, call.context, scope)
    return letify(usages, call.application, rebuild(body), scope)


def _innermost_result(expr: Expr, through_bindings: bool) -> tuple[Expr, Callable[[Expr], Expr]]:
    """The result of `expr`, and a function that puts other code in its place."""
    layers: list[Expr] = []
    while True:
        if type(expr) is Seq:
            inside = expr.second
        elif through_bindings and type(expr) is Letrec:
            inside = expr.body
        elif through_bindings and (clause := let_clause(expr)):
            inside = clause.body
        else:
            break
        layers.append(expr)
        expr = inside

    def rebuild(body: Expr) -> Expr:
        for layer in reversed(layers):
            if type(layer) is Seq:
                body = after(layer.first, body)
            elif type(layer) is Letrec:
                body = Letrec(layer.bindings, body, layer.ordered)
            elif type(layer) is Call and (clause := let_clause(layer)):
                body = make_let(clause.params, layer.operands, body, layer.site)
        return body

    return expr, rebuild


def _values_of(result: Expr, linked: bool) -> Sequence[Expr] | None:
    if type(result) is Call and called_primitive(result) == "values":
        return result.operands
    # Library code may hold several values in one variable.
    is_single = isinstance(result, Const | Set | Lambda | PrimRef) or (
        type(result) is Ref and not linked
    )
    return [result] if is_single else None


def _keep_call(
    call: PrimitiveCall, producer: Operand, thunk: Lambda | None, consumer: Operand
) -> Expr:
    """The call stays. Effects that merely come before a procedure or the producer's result go."""
    used = []

    def procedure(operand: Operand) -> Expr:
        value = visit(operand)
        if isinstance(result_of(value), Lambda | PrimRef):
            return result_of(value)
        used.append(operand)
        return value

    first, second = thunk or procedure(producer), procedure(consumer)
    if thunk and call.scope.round.effects.is_pure(second):
        body = thunk.clauses[0].body
        first = Lambda((Clause((), None, result_of(body)),), "", thunk.position, inner=True)
        result = replace_result(body, call.primitive("call-with-values", first, second))
    else:
        result = call.primitive("call-with-values", first, second)
    # These lambdas are kept, although their operands count as unused.
    kept = [consumer] if thunk else [producer, consumer]
    call.scope.scorer.spend(sum([operand.score for operand in kept if operand not in used]))
    return call.becomes(result, using=used)


@folder("make-parameter", when=When.UNLINKED, remark="the parameter is a known procedure")
def make_parameter(call: PrimitiveCall, initial: Operand, *converter: Operand) -> Expr:
    """(p) reads a parameter, (p 'convert v) converts a value, and (p 'set! v) stores one."""
    first, request = call.temporary("initial"), call.temporary("request")
    current = call.temporary("current", assigned=True)
    new = call.temporary("new", shared=True)
    convert = call.temporary("convert", shared=True)

    def converted(variable: Variable) -> Expr:
        return Call(Ref(convert), (Ref(variable),), call.site) if converter else Ref(variable)

    is_store = call.primitive("eq?", Ref(request), Const(Symbol("set!")))
    answer = If(is_store, Set(current, Ref(new)), converted(new))
    clauses = (Clause((), None, Ref(current)), Clause((request, new), None, answer))
    body = make_let([current], [converted(first)], Lambda(clauses, "parameter", call.site.position))
    if not converter:
        return call.is_defined_as([first], body)
    if not call.scope.round.options.unsafe:
        body = Seq(check_procedure(call, convert), body)
    return call.is_defined_as([first, convert], body)
