"""Constants, procedures, assignment, definitions, macros, and forms that stand for other forms."""

from __future__ import annotations

from functools import partial

from schemeopt.base.datum import String, Symbol, make_list
from schemeopt.core.ir import Const, Expr, Set, Variable
from schemeopt.front.expander.body import Body
from schemeopt.front.expander.expander import Expander, Formals
from schemeopt.front.expander.faults import (
    Malformed,
    expect_distinct,
    expect_identifier,
    expect_list,
    expect_pairs,
    fault,
)
from schemeopt.front.expander.features import FEATURES, select_clause
from schemeopt.front.expander.forms.table import (
    declare,
    definition_form,
    expression_form,
    splicing_form,
)
from schemeopt.front.reader.syntax import (
    Form,
    Identifier,
    Literal,
    Syntax,
    make_form,
    show,
    to_datum,
)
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
        raise fault(name, f"`{name.name}` is syntax, and cannot be assigned")
    if isinstance(binding, Primitive) or expander.environment.is_imported(name.key):
        note = f"(define {name.name} {name.name}) makes a variable of your own"
        raise fault(name, f"`{name.name}` is imported, and cannot be assigned", note)
    return Set(binding, expander.expression(form.items[2]), expander.site(form))


@definition_form("(define name expression) or (define (name . formals) body ...)")
def _define(body: Body, form: Form) -> None:
    expander = body.expander
    _, target, *forms = expect_list(form, 3)
    if type(target) is Identifier and len(forms) == 1:
        body.define(target, partial(expander.expression, forms[0], target.name))
    elif type(target) is Form and target.items:
        name = expect_identifier(target.items[0])
        formals = Formals.parse(make_form(target.items[1:], target.tail, target.position))
        body.define(name, partial(expander.make_procedure, name.name, [(formals, forms)], form))
    else:
        raise Malformed(form)


declare("(syntax-rules [ellipsis] (literal ...) ((keyword . pattern) template) ...)")


@definition_form("(define-syntax keyword (syntax-rules ...))")
def _define_syntax(body: Body, form: Form) -> None:
    if len(form.items) != 3:
        raise Malformed(form)
    name = expect_identifier(form.items[1])
    body.bind(name, body.expander.transformer(name, form.items[2], body.environment.here()))


@expression_form("(let-syntax ((keyword (syntax-rules ...)) ...) body ...)")
def _let_syntax(expander: Expander, form: Form) -> Expr:
    return _with_macros(expander, form, recursive=False)


@expression_form("(letrec-syntax ((keyword (syntax-rules ...)) ...) body ...)")
def _letrec_syntax(expander: Expander, form: Form) -> Expr:
    return _with_macros(expander, form, recursive=True)


def _with_macros(expander: Expander, form: Form, recursive: bool) -> Expr:
    _, bindings, *body = expect_list(form, 3)
    pairs = [(expect_identifier(name), rules) for name, rules in expect_pairs(bindings)]
    expect_distinct([name for name, _ in pairs])
    environment = expander.environment
    outside = environment.here()
    with environment.scope():
        scope = environment.here() if recursive else outside
        macros = [(name, expander.transformer(name, rules, scope)) for name, rules in pairs]
        for name, macro in macros:
            environment.bind(name.key, macro)
        return expander.body(body, form)


@splicing_form('(syntax-error "message" datum ...)')
def _syntax_error(expander: Expander, form: Form) -> list[Syntax]:
    match form.items:
        case [_, Literal(String(message)), *details]:
            raise fault(form, " ".join([message, *[show(detail) for detail in details]]))
    raise Malformed(form)


@splicing_form("(begin form ...)")
def _begin(expander: Expander, form: Form) -> list[Syntax]:
    return form.items[1:]


@splicing_form("(cond-expand (requirement form ...) ...)")
def _cond_expand(expander: Expander, form: Form) -> list[Syntax]:
    return select_clause(form, expander.libraries.exists)


@expression_form("(%features)")
def _features(expander: Expander, form: Form) -> Expr:
    return Const(make_list([Symbol(feature) for feature in FEATURES]))


@splicing_form('(include "file" ...)')
def _include(expander: Expander, form: Form) -> list[Syntax]:
    return expander.libraries.files.include(form)


@splicing_form('(include-ci "file" ...)')
def _include_ci(expander: Expander, form: Form) -> list[Syntax]:
    return expander.libraries.files.include(form, fold_case=True)
