"""The `let` family, loops, and the forms that bind several values."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from schemeopt.core.forms import VOID
from schemeopt.core.ir import Call, Clause, Const, Expr, If, Lambda, Letrec, Ref, Variable
from schemeopt.front.expander.body import Body
from schemeopt.front.expander.expander import Expander, make_sequence
from schemeopt.front.expander.faults import (
    Malformed,
    expect_distinct,
    expect_identifier,
    expect_list,
    expect_pairs,
)
from schemeopt.front.expander.formals import Formals
from schemeopt.front.expander.forms.table import definition_form, expression_form
from schemeopt.front.reader.syntax import Form, Identifier, Syntax


def _bindings(syntax: Syntax) -> list[tuple[Identifier, Syntax]]:
    return [(expect_identifier(name), value) for name, value in expect_pairs(syntax)]


def _distinct_names(bindings: Sequence[tuple[Identifier, Syntax]]) -> list[Identifier]:
    names = [name for name, _ in bindings]
    expect_distinct(names)
    return names


def _values(expander: Expander, bindings: Sequence[tuple[Identifier, Syntax]]) -> list[Expr]:
    return [expander.expression(value, name.name) for name, value in bindings]


def _loop(
    expander: Expander, loop: Variable, clause: Clause, values: Sequence[Expr], form: Form
) -> Expr:
    """((letrec ((loop (lambda ...))) loop) value ...)"""
    site = expander.site(form)
    procedure = expander.inner_lambda(clause, form, loop.name)
    return Call(Letrec(((loop, procedure),), Ref(loop, site)), tuple(values), site)


@expression_form("(let [name] ((name expression) ...) body ...)")
def _let(expander: Expander, form: Form) -> Expr:
    """The values are expanded first, so that they see neither the variables nor the loop's name."""
    label = expect_list(form, 3)[1]
    if type(label) is Identifier:
        _, _, written, *body = expect_list(form, 4)
    else:
        _, written, *body = form.items
    bindings = _bindings(written)
    formals = Formals(_distinct_names(bindings), None)
    values = _values(expander, bindings)
    if type(label) is not Identifier:
        clause = expander.clause(formals, body, form)
        match values, clause.body:
            # This is how a macro names a lambda. Later passes must see the procedure as such.
            case [Lambda() as named], Ref(variable) if variable is clause.params[0]:
                return named
        return expander.let(clause.params, values, clause.body, form)
    with expander.environment.scope():
        [loop] = expander.bind([label])
        return _loop(expander, loop, expander.clause(formals, body, form), values, form)


@expression_form("(let* ((name expression) ...) body ...)")
def _let_star(expander: Expander, form: Form) -> Expr:
    """Nested `let`s. One scope serves for all, since a later binding hides an earlier one."""
    _, written, *body = expect_list(form, 3)
    steps = []
    with expander.environment.scope():
        for name, syntax in _bindings(written):
            value = expander.expression(syntax, name.name)
            steps.append((expander.bind([name]), value))
        result = expander.body(body, form)
    for variables, value in reversed(steps):
        result = expander.let(variables, [value], result, form)
    return result


@expression_form("(letrec ((name expression) ...) body ...)")
def _letrec(expander: Expander, form: Form) -> Expr:
    return _bind_recursively(expander, form, ordered=False)


@expression_form("(letrec* ((name expression) ...) body ...)")
def _letrec_star(expander: Expander, form: Form) -> Expr:
    return _bind_recursively(expander, form, ordered=True)


def _bind_recursively(expander: Expander, form: Form, ordered: bool) -> Expr:
    _, written, *body = expect_list(form, 3)
    bindings = _bindings(written)
    with expander.environment.scope():
        variables = expander.bind(_distinct_names(bindings))
        pairs = tuple(zip(variables, _values(expander, bindings), strict=True))
        result = expander.body(body, form)
    return Letrec(pairs, result, ordered) if pairs else result


@expression_form("(do ((name start [step]) ...) (test result ...) command ...)")
def _do(expander: Expander, form: Form) -> Expr:
    """(let do ((name start) ...) (if test (begin result ...) (begin command ... (do step ...))))

    With no results, the test is negated and the branches change places, as for `unless`.
    """
    _, written, ending, *commands = expect_list(form, 3)
    test_syntax, *results = expect_list(ending, 1)
    bindings, steps = [], []
    for specification in expect_list(written):
        name, start, *step = expect_list(specification, 2)
        if len(step) > 1:
            raise Malformed(specification)
        bindings.append((expect_identifier(name), start))
        steps.append(step[0] if step else name)
    values = _values(expander, bindings)
    loop, site = Variable("do"), expander.site(form)
    with expander.environment.scope():
        variables = expander.bind(_distinct_names(bindings))
        repeat = Call(Ref(loop, site), tuple(expander.expressions(steps)), site)
        test, finish = expander.expression(test_syntax), expander.sequence(results)
        go_on = make_sequence([*expander.expressions(commands), repeat])
    if results:
        body = If(test, finish, go_on)
    else:
        body = If(expander.primitive_call("not", [test], form), go_on, VOID)
    return _loop(expander, loop, Clause(tuple(variables), None, body), values, form)


def _receive(
    expander: Expander, producer: Expr, consumer: Clause, origin: Syntax, name: str
) -> Expr:
    """(call-with-values (lambda () producer) consumer)

    A wrong number of values is reported as a fault of `name`.
    """
    procedures = [expander.thunk(producer, origin), expander.inner_lambda(consumer, origin, name)]
    return expander.primitive_call("call-with-values", procedures, origin)


@expression_form("(let-values ((formals expression) ...) body ...)")
def _let_values(expander: Expander, form: Form) -> Expr:
    return _bind_values(expander, form, sequential=False)


@expression_form("(let*-values ((formals expression) ...) body ...)")
def _let_star_values(expander: Expander, form: Form) -> Expr:
    return _bind_values(expander, form, sequential=True)


def _bind_values(expander: Expander, form: Form, sequential: bool) -> Expr:
    """One `call-with-values` for each binding, each inside the consumer of the one before.

    The tree is nested alike for both forms. They differ only in when the names are bound: after
    each expression has been expanded if `sequential`, and otherwise after all of them.
    """
    _, written, *body = expect_list(form, 3)
    bindings = [(Formals.parse(formals), value) for formals, value in expect_pairs(written)]
    producers, variables = [], []
    with expander.environment.scope():
        for formals, value in bindings:
            producers.append(expander.expression(value))
            if sequential:
                variables.append(expander.bind(formals.names()))
        if not sequential:
            expect_distinct([name for formals, _ in bindings for name in formals.names()])
            variables = [expander.bind(formals.names()) for formals, _ in bindings]
        result = expander.body(body, form)
    for index, (formals, value) in reversed(list(enumerate(bindings))):
        consumer = formals.clause(variables[index], result)
        result = _receive(expander, producers[index], consumer, value, "let-values")
    return result


@definition_form("(define-values formals expression)")
def _define_values(expander: Expander, body: Body, form: Form) -> None:
    """The values go into a hidden vector, from which each name takes its own."""
    if len(form.items) != 3:
        raise Malformed(form)
    formals = Formals.parse(form.items[1])
    site = expander.site(form)

    def collect() -> Expr:
        variables = [Variable(name.name) for name in formals.names()]
        items = [Ref(variable, site) for variable in variables]
        consumer = formals.clause(variables, expander.primitive_call("vector", items, form))
        return _receive(
            expander, expander.expression(form.items[2]), consumer, form, "define-values"
        )

    values = body.define_hidden("values", collect)
    for index, name in enumerate(formals.names()):
        operands: list[Expr] = [Ref(values, site), Const(index)]
        body.define(name, partial(expander.primitive_call, "vector-ref", operands, form))
