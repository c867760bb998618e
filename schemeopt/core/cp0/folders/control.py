"""`apply`, `call-with-values` and `make-parameter`."""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.datum import String, Symbol
from schemeopt.core.cp0.bindings import letify
from schemeopt.core.cp0.folders.table import PrimitiveCall, When, arguments_of, elements_of, folder
from schemeopt.core.cp0.operands import known_result, simplify_call, visit
from schemeopt.core.cp0.results import after, replace_result, result_of
from schemeopt.core.cp0.state import VALUE, Application, Operand, Round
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

# The longest list that `spread` turns into operands.
_MAX_SPREAD = 1000


def check_procedure(call: PrimitiveCall, variable: Variable) -> Expr:
    """Code that fails, in the name of the call's primitive, unless `variable` is a procedure."""
    who, wanted = Const(Symbol(call.row.name)), Const(String("a procedure"))
    failure = call.primitive("%fail-type", who, wanted, Ref(variable))
    return If(call_primitive("procedure?", [Ref(variable)], NOWHERE), VOID, failure)


@folder("apply", remark="spread the list at compile time")
def spread(call: PrimitiveCall, *operands: Operand) -> Expr | None:
    """(apply f a (list b c)) => (f a b c), and (apply f (cons a b)) => (apply f a b).

    `apply` passes on only the elements, so the list itself is never seen. The leading operands are
    bound to variables, and so run before the list's effects and elements. The new call is
    simplified in turn, which may inline `f`.
    """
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
    """(apply (lambda (x y) ...) l) => ((lambda (x y) ...) (car l) (car (cdr l)))

    It is unsafe because nothing checks that the list has the right length.
    """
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
    """(call-with-values (lambda () (values a b)) f) => (f a b)

    This inlines a call of the producer, and looks at the result to see what values it returns.
    Both operands are bound outside the inlined code, so their effects come before the producer's.
    """
    scope = call.scope.for_output()
    variables = [call.temporary("producer"), call.temporary("consumer")]
    usages = [scope.bind(variables[0], producer), scope.bind(variables[1], consumer)]
    production = Application((), VALUE, call.site)
    produced = scope.simplify(Ref(variables[0]), production)
    if production.used is None:
        # The producer could not be inlined.
        kept = call.primitive("call-with-values", _procedure(producer), _procedure(consumer))
        return _keep_call(call, kept, [producer, consumer])

    layers, result = _peel(produced, scope.round)
    values = _values_of(result, scope.round)
    if values is None:
        return _keep_call(call, _receive(call, produced, _procedure(consumer)), [consumer])
    arguments = [scope.ready_operand(value) for value in values]
    body = simplify_call(Ref(variables[1]), arguments, call.site, call.context, scope)
    return letify(usages, call.application, _wrap(layers, body), scope)


def _peel(expr: Expr, round: Round) -> tuple[list[Expr], Expr]:
    """The forms around the result of `expr`, outermost first, and that result.

    Like Chez Scheme, the rounds before linking look only inside sequences, not inside bindings.
    """
    layers: list[Expr] = []
    while True:
        if type(expr) is Seq:
            inside = expr.second
        elif round.linked and type(expr) is Letrec:
            inside = expr.body
        elif round.linked and (clause := let_clause(expr)):
            inside = clause.body
        else:
            return layers, expr
        layers.append(expr)
        expr = inside


def _wrap(layers: Sequence[Expr], body: Expr) -> Expr:
    """The forms that `_peel` took off, with `body` in the place of their result."""
    for layer in reversed(layers):
        if type(layer) is Seq:
            body = after(layer.first, body)
        elif type(layer) is Letrec:
            body = Letrec(layer.bindings, body, layer.ordered)
        elif type(layer) is Call and (clause := let_clause(layer)):
            body = make_let(clause.params, layer.operands, body, layer.site)
    return body


def _values_of(result: Expr, round: Round) -> Sequence[Expr] | None:
    """An expression for each value that `result` returns, or None if their number is unknown."""
    if type(result) is Call and called_primitive(result) == "values":
        return result.operands
    # Library code may hold several values in one variable.
    is_single = isinstance(result, Const | Set | Lambda | PrimRef) or (
        type(result) is Ref and not round.linked
    )
    return [result] if is_single else None


def _receive(call: PrimitiveCall, produced: Expr, consumer: Expr) -> Expr:
    """(call-with-values (lambda () produced) consumer)

    The effects before the result of `produced` move out in front of the call, if the consumer is
    pure and so cannot tell that it is evaluated after them.
    """

    def receiving(body: Expr) -> Expr:
        thunk = Lambda((Clause((), None, body),), "", call.site.position, inner=True)
        return call.primitive("call-with-values", thunk, consumer)

    if call.scope.round.effects.is_pure(consumer):
        return replace_result(produced, receiving(result_of(produced)))
    return receiving(produced)


def _ends_in_procedure(operand: Operand) -> bool:
    return isinstance(result_of(visit(operand)), Lambda | PrimRef)


def _procedure(operand: Operand) -> Expr:
    """The operand's value, without its effects if it ends in a lambda or a primitive."""
    return result_of(visit(operand)) if _ends_in_procedure(operand) else visit(operand)


def _keep_call(call: PrimitiveCall, result: Expr, operands: Sequence[Operand]) -> Expr:
    """Absorb the call as `result`, which contains the `_procedure` of each of these operands.

    An operand that lost its effects is declared unused, which puts them in front of `result`.
    Its lambda does stay in the output, so that is charged for here.
    """
    used = [operand for operand in operands if not _ends_in_procedure(operand)]
    call.scope.scorer.spend(sum([operand.score for operand in operands if operand not in used]))
    return call.becomes(result, using=used)


@folder("make-parameter", when=When.UNLINKED, remark="the parameter is a known procedure")
def make_parameter(call: PrimitiveCall, initial: Operand, *converter: Operand) -> Expr:
    """Write a parameter out as a closure over its value, so that reading it can be inlined.

    The closure follows the protocol in (schemeopt internal control): (p) reads the value, (p v)
    sets it, and (p request v) either converts a value or stores one, as `parameterize` requests.
    """
    first, given = call.temporary("initial"), call.temporary("given")
    request = call.temporary("request")
    current = call.temporary("current", assigned=True)
    new = call.temporary("new", shared=True)
    convert = call.temporary("convert", shared=True)

    def converted(variable: Variable) -> Expr:
        return Call(Ref(convert), (Ref(variable),), call.site) if converter else Ref(variable)

    is_store = call.primitive("%request-to-store?", Ref(request))
    answer = If(is_store, Set(current, Ref(new)), converted(new))
    clauses = (
        Clause((), None, Ref(current)),
        Clause((given,), None, Set(current, converted(given))),
        Clause((request, new), None, answer),
    )
    body = make_let([current], [converted(first)], Lambda(clauses, "parameter", call.site.position))
    if not converter:
        return call.is_defined_as([first], body)
    if not call.scope.round.options.unsafe:
        body = Seq(check_procedure(call, convert), body)
    return call.is_defined_as([first, convert], body)
