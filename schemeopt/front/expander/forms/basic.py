"""Constants, procedures, assignment, `define`, and the forms that stand for other forms."""

from __future__ import annotations

from schemeopt.base.datum import Symbol, make_list
from schemeopt.base.source import CompileError
from schemeopt.core.ir import Const, Expr, Lambda, PrimRef, Set, Variable
from schemeopt.front.expander.body import Body
from schemeopt.front.expander.expander import Expander
from schemeopt.front.expander.faults import (
    Fatal,
    Malformed,
    expect_identifier,
    expect_list,
    fault,
)
from schemeopt.front.expander.features import FEATURES, select_clause
from schemeopt.front.expander.formals import Formals
from schemeopt.front.expander.forms.table import (
    definition_form,
    expression_form,
    splicing_form,
)
from schemeopt.front.reader.syntax import (
    Form,
    Identifier,
    Syntax,
    make_form,
    to_datum,
)
from schemeopt.primitives import foreign
from schemeopt.primitives.row import Primitive


@expression_form("(quote datum)")
def _quote(expander: Expander, form: Form) -> Expr:
    if len(form.items) != 2:
        raise Malformed(form)
    return Const(to_datum(form.items[1]))


@expression_form("(lambda formals body ...)")
def _lambda(expander: Expander, form: Form) -> Expr:
    _, formals, *body = expect_list(form, 3)
    return expander.make_procedure(expander.defined_name, [(Formals.parse(formals), body)], form)


@expression_form("(%inner-lambda formals body ...)")
def _inner_lambda(expander: Expander, form: Form) -> Expr:
    """A lambda for a macro's own use. Backtraces take its code to be the enclosing procedure's."""
    _, formals, *body = expect_list(form, 3)
    name = expander.defined_name
    clause = expander.clause(Formals.parse(formals), body, form)
    return expander.inner_lambda(clause, form, name)


@expression_form("(case-lambda (formals body ...) ...)")
def _case_lambda(expander: Expander, form: Form) -> Expr:
    written = [expect_list(clause, 2) for clause in form.items[1:]]
    clauses = [(Formals.parse(formals), body) for formals, *body in written]
    return expander.make_procedure(expander.defined_name, clauses, form)


@expression_form("(set! name expression)")
def _set(expander: Expander, form: Form) -> Expr:
    if len(form.items) != 3:
        raise Malformed(form)
    name = expect_identifier(form.items[1])
    binding = expander.resolve(name)
    if not isinstance(binding, Variable | Primitive):
        if rewritten := expander.rewrite_as_variable(binding, name, form, ("variable",)):
            return expander.expression(rewritten)
        raise fault(name, f"`{name.name}` is syntax, and cannot be assigned")
    if isinstance(binding, Primitive) or expander.environment.is_imported(name.key):
        start = name.name if expander.environment.lookup(name.key) else "..."
        note = f"(define {name.name} {start}) makes a variable of your own"
        raise fault(name, f"`{name.name}` is imported, and cannot be assigned", note)
    return Set(binding, expander.expression(form.items[2]), expander.site(form))


@definition_form("(define name expression) or (define (name . formals) body ...)")
def _define(expander: Expander, body: Body, form: Form) -> None:
    _, target, *forms = expect_list(form, 3)
    if type(target) is Identifier and len(forms) == 1:
        body.define(target, expander.defer(forms[0], target.name))
    elif type(target) is Form and target.items:
        layers: list[Formals] = []
        while type(target) is Form and target.items:
            written = make_form(target.items[1:], target.tail, target.position)
            layers.insert(0, Formals.parse(written))
            target = target.items[0]
        name = expect_identifier(target)
        body.define(name, lambda: _curried(expander, name.name, layers, form))
    else:
        raise Malformed(form)


def _curried(expander: Expander, name: str, layers: list[Formals], definition: Form) -> Lambda:
    """(define ((name a) b) body ...) defines (lambda (a) (lambda (b) body ...))."""
    formals, *inner = layers
    if not inner:
        return expander.make_procedure(name, [(formals, definition.items[2:])], definition)
    with expander.environment.scope():
        variables = expander.bind(formals.names())
        clause = formals.clause(variables, _curried(expander, name, inner, definition))
    return Lambda((clause,), name, definition.position)


@splicing_form("(begin form ...)")
def _begin(expander: Expander, form: Form) -> list[Syntax]:
    return form.items[1:]


@splicing_form("(cond-expand (requirement form ...) ...)")
def _cond_expand(expander: Expander, form: Form) -> list[Syntax]:
    return select_clause(form, expander.loader.exists)


@expression_form("(%features)")
def _features(expander: Expander, form: Form) -> Expr:
    """The constant list that the procedure `features` copies."""
    return Const(make_list([Symbol(feature) for feature in FEATURES]))


@expression_form("(%primitive-values)")
def _primitive_values(expander: Expander, form: Form) -> Expr:
    """The name and value of each primitive that the interpreter offers to the code it runs."""
    from schemeopt.primitives.as_values import value_rows

    rows = [row for row in value_rows() if row.library != "embed"] + [*foreign.ROWS]
    parts = [part for row in rows for part in (Const(Symbol(row.name)), PrimRef(row))]
    return expander.primitive_call("vector", parts, form)


@splicing_form('(include "file" ...)')
def _include(expander: Expander, form: Form) -> list[Syntax]:
    return _included(expander, form, fold_case=False)


@splicing_form('(include-ci "file" ...)')
def _include_ci(expander: Expander, form: Form) -> list[Syntax]:
    return _included(expander, form, fold_case=True)


def _included(expander: Expander, form: Form, fold_case: bool) -> list[Syntax]:
    try:
        return expander.loader.include(form, fold_case)
    except CompileError as error:
        # The file might have defined any name.
        raise Fatal(error.position, error.cause, error.notes) from None
