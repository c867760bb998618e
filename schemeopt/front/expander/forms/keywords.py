"""The forms that define macros and write transformers, and `syntax-error`."""

from __future__ import annotations

from schemeopt.base.datum import String
from schemeopt.core.ir import Expr
from schemeopt.front.expander.body import Body
from schemeopt.front.expander.environment import Scope
from schemeopt.front.expander.expander import Expander
from schemeopt.front.expander.faults import (
    Malformed,
    expect_distinct,
    expect_identifier,
    expect_list,
    expect_pairs,
    fault,
)
from schemeopt.front.expander.forms.table import (
    definition_form,
    expression_form,
    splicing_form,
    transformer_form,
)
from schemeopt.front.expander.macros import Transformer
from schemeopt.front.reader.syntax import Form, Literal, Syntax, show


@transformer_form("(syntax-rules [ellipsis] (literal ...) ((keyword . pattern) template) ...)")
def _syntax_rules(form: Form, scope: Scope) -> Transformer:
    # A program with no macros does not wait for this import.
    from schemeopt.front.expander.syntax_rules import compile_rules

    return compile_rules(form, scope)


@definition_form("(define-syntax keyword (syntax-rules ...))")
def _define_syntax(expander: Expander, body: Body, form: Form) -> None:
    if len(form.items) != 3:
        raise Malformed(form)
    name = expect_identifier(form.items[1])
    keyword = expander.keyword(name, form.items[2], expander.environment.here())
    body.bind(name, keyword)
    # A transformer's helper may be defined after the macro, as long as it comes before the uses.
    body.after_scan.append(lambda: expander.check_transformer(keyword))


@expression_form("(let-syntax ((keyword (syntax-rules ...)) ...) body ...)")
def _let_syntax(expander: Expander, form: Form) -> Expr:
    return _with_macros(expander, form, recursive=False)


@expression_form("(letrec-syntax ((keyword (syntax-rules ...)) ...) body ...)")
def _letrec_syntax(expander: Expander, form: Form) -> Expr:
    return _with_macros(expander, form, recursive=True)


def _with_macros(expander: Expander, form: Form, recursive: bool) -> Expr:
    """Expand the body with the macros bound. If `recursive`, their templates see them too.

    The body's definitions stay local to it, so no macro is used after its scope has closed.
    """
    _, bindings, *body = expect_list(form, 3)
    pairs = [(expect_identifier(name), rules) for name, rules in expect_pairs(bindings)]
    expect_distinct([name for name, _ in pairs])
    environment = expander.environment
    outside = environment.here()
    with environment.scope():
        scope = environment.here() if recursive else outside
        macros = [(name, expander.keyword(name, rules, scope)) for name, rules in pairs]
        for name, macro in macros:
            environment.bind(name.key, macro)
        for _, macro in macros:
            expander.check_transformer(macro)
        return expander.body(body, form)


# These three import their code on first use, so that other builds do not wait for it.


@expression_form("(syntax-case expression (literal ...) (pattern [fender] expression) ...)")
def _syntax_case(expander: Expander, form: Form) -> Expr:
    from schemeopt.front.expander.procedural.forms import syntax_case

    return syntax_case(expander, form)


@expression_form("(syntax template)")
def _syntax(expander: Expander, form: Form) -> Expr:
    from schemeopt.front.expander.procedural.forms import syntax

    return syntax(expander, form)


@expression_form("(quasisyntax template)")
def _quasisyntax(expander: Expander, form: Form) -> Expr:
    from schemeopt.front.expander.procedural.forms import syntax

    return syntax(expander, form, quasi=True)


@splicing_form('(syntax-error "message" datum ...)')
def _syntax_error(expander: Expander, form: Form) -> list[Syntax]:
    match form.items:
        case [_, Literal(String(message)), *details]:
            raise fault(form, " ".join([message, *[show(detail) for detail in details]]))
    raise Malformed(form)
