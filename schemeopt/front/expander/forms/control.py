"""Forms that hand their code, as procedures, to a primitive written in Scheme."""

from __future__ import annotations

from schemeopt.core.forms import FALSE
from schemeopt.core.ir import Clause, Expr
from schemeopt.front.expander.expander import Expander
from schemeopt.front.expander.faults import Malformed, expect_identifier, expect_list, expect_pairs
from schemeopt.front.expander.forms.conditionals import expand_cond_clauses
from schemeopt.front.expander.forms.table import expression_form
from schemeopt.front.reader.syntax import Form


@expression_form("(guard (name (test expression ...) ...) body ...)")
def _guard(expander: Expander, form: Form) -> Expr:
    """(guard (e (test action)) body)  =>
    (%guard (lambda () body) (lambda (e) (if test (lambda () action) #f)))

    The handler runs only the tests. So if none holds, `%guard` can still raise the condition again
    where it arose; and otherwise it leaves the body before it calls the action.
    """
    _, handling, *body = expect_list(form, 3)
    name, *clauses = expect_list(handling, 1)
    with expander.environment.scope():
        [condition] = expander.bind([expect_identifier(name)])
        choice = expand_cond_clauses(
            expander, clauses, FALSE, lambda action: expander.thunk(action, form)
        )
    handler = expander.inner_lambda(Clause((condition,), None, choice), form)
    guarded = expander.thunk(expander.body(body, form), form)
    return expander.primitive_call("%guard", [guarded, handler], form)


@expression_form("(parameterize ((parameter value) ...) body ...)")
def _parameterize(expander: Expander, form: Form) -> Expr:
    _, written, *body = expect_list(form, 3)
    bindings = expect_pairs(written)
    parameters = expander.expressions([parameter for parameter, _ in bindings])
    values = expander.expressions([value for _, value in bindings])
    operands: list[Expr] = [
        expander.primitive_call("list", parameters, form),
        expander.primitive_call("list", values, form),
        expander.thunk(expander.body(body, form), form),
    ]
    return expander.primitive_call("%bind-parameters", operands, form)


@expression_form("(delay expression)")
def _delay(expander: Expander, form: Form) -> Expr:
    return _promise(expander, form, "%delay")


@expression_form("(delay-force expression)")
def _delay_force(expander: Expander, form: Form) -> Expr:
    return _promise(expander, form, "%delay-force")


def _promise(expander: Expander, form: Form, primitive: str) -> Expr:
    if len(form.items) != 2:
        raise Malformed(form)
    # Like a procedure's body, this code runs later, so it sees definitions and not the imports
    # that they hide.
    environment = expander.environment
    hidden, environment.hidden_imports = environment.hidden_imports, {}
    delayed = expander.thunk(expander.expression(form.items[1]), form)
    environment.hidden_imports = hidden
    return expander.primitive_call(primitive, [delayed], form)
