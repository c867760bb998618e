"""`if` and the forms that choose by it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from schemeopt.base.datum import make_list
from schemeopt.core.forms import FALSE, TRUE, VOID
from schemeopt.core.ir import Call, Const, Expr, If, Ref, Variable
from schemeopt.front.expander.expander import Expander
from schemeopt.front.expander.faults import Malformed, expect_list, fault
from schemeopt.front.expander.forms.table import expression_form
from schemeopt.front.reader.syntax import Form, Syntax, to_datum


@expression_form("(if test consequent [alternative])")
def _if(expander: Expander, form: Form) -> Expr:
    if len(form.items) not in (3, 4):
        raise Malformed(form)
    test, then, *otherwise = expander.expressions(form.items[1:])
    return If(test, then, otherwise[0] if otherwise else VOID)


@expression_form("(when test expression ...)")
def _when(expander: Expander, form: Form) -> Expr:
    _, test, *body = expect_list(form, 3)
    return If(expander.expression(test), expander.sequence(body), VOID)


@expression_form("(unless test expression ...)")
def _unless(expander: Expander, form: Form) -> Expr:
    _, test, *body = expect_list(form, 3)
    negated = expander.primitive_call("not", [expander.expression(test)], form)
    return If(negated, expander.sequence(body), VOID)


@expression_form("(and test ...)")
def _and(expander: Expander, form: Form) -> Expr:
    tests = expander.expressions(form.items[1:])
    result = tests.pop() if tests else TRUE
    for test in reversed(tests):
        result = If(test, result, FALSE)
    return result


@expression_form("(or test ...)")
def _or(expander: Expander, form: Form) -> Expr:
    tests = expander.expressions(form.items[1:])
    result = tests.pop() if tests else FALSE
    site = expander.site(form)
    for test in reversed(tests):
        value = Variable("t")
        result = expander.let([value], [test], If(Ref(value, site), Ref(value, site), result), form)
    return result


def _is_else(expander: Expander, clauses: Sequence[Syntax], index: int) -> bool:
    head = expect_list(clauses[index], 1)[0]
    if not expander.environment.is_keyword(head, "else"):
        return False
    if index < len(clauses) - 1:
        raise fault(head, "the `else` clause must come last")
    return True


def _uses_value(expander: Expander, clause: Syntax) -> bool:
    """Is it (test) or (test => receiver)?"""
    items = expect_list(clause, 1)
    return len(items) == 1 or expander.environment.is_keyword(items[1], "=>")


def _consequent(expander: Expander, clause: Syntax, value: Variable) -> Expr:
    """What a chosen clause does. `value` holds the test's result, or the key of a `case`."""
    items, site = expect_list(clause, 1), expander.site(clause)
    if not _uses_value(expander, clause):
        return expander.sequence(items[1:])
    if len(items) == 1:
        return Ref(value, site)
    if len(items) != 3:
        raise Malformed(clause)
    return Call(expander.expression(items[2]), (Ref(value, site),), site)


def expand_cond_clauses(
    expander: Expander,
    clauses: Sequence[Syntax],
    otherwise: Expr,
    wrap: Callable[[Expr], Expr] = lambda consequent: consequent,
) -> Expr:
    """A chain of `if`s, which ends in the `else` clause, or in `otherwise` if there is none.

        (a b) (c => f)  =>  (if a b (let ((t c)) (if t (f t) otherwise)))

    `wrap` is applied to each consequent. The clauses are expanded from first to last, so that the
    first fault is the one reported, and the chain is then built from its end.
    """
    tested = []
    for index, clause in enumerate(clauses):
        if _is_else(expander, clauses, index):
            otherwise = wrap(expander.sequence(expect_list(clause, 2)[1:]))
        else:
            value, test = Variable("t"), expander.expression(expect_list(clause)[0])
            tested.append((clause, value, test, wrap(_consequent(expander, clause, value))))
    for clause, value, test, then in reversed(tested):
        if _uses_value(expander, clause):
            choice = If(Ref(value, expander.site(clause)), then, otherwise)
            otherwise = expander.let([value], [test], choice, clause)
        else:
            otherwise = If(test, then, otherwise)
    return otherwise


@expression_form("(cond (test expression ...) ... [(else expression ...)])")
def _cond(expander: Expander, form: Form) -> Expr:
    return expand_cond_clauses(expander, expect_list(form, 2)[1:], VOID)


@expression_form("(case key ((datum ...) expression ...) ... [(else expression ...)])")
def _case(expander: Expander, form: Form) -> Expr:
    """(case k ((1 2) a) (else b))  =>  (let ((t k)) (if (memv t '(1 2)) a b))"""
    _, key_syntax, *clauses = expect_list(form, 3)
    key, value = Variable("t"), expander.expression(key_syntax)
    tested = []
    result: Expr = VOID
    for index, clause in enumerate(clauses):
        head = expect_list(clause, 2)[0]
        if _is_else(expander, clauses, index):
            result = _consequent(expander, clause, key)
        else:
            data = Const(make_list([to_datum(datum) for datum in expect_list(head)]))
            test = expander.primitive_call("memv", [Ref(key, expander.site(head)), data], head)
            tested.append((test, _consequent(expander, clause, key)))
    for test, then in reversed(tested):
        result = If(test, then, result)
    return expander.let([key], [value], result, form)
