"""Operations that may fail, and handlers."""

from fuzz import operations
from fuzz.forms.table import register
from fuzz.terms import (
    ANY,
    BOOL,
    CELL,
    UNIT,
    Function,
    VectorOf,
    form,
)


@register(4, captures=True)
def guard(g, type_, place):
    place = place.share(3)
    test = g.choice(("#t", "#t", "#t", "(symbol? e)")) if g.may_fail else "#t"
    body = g.term(type_, place._replace(size=place.size * 2))
    if g.chance(0.4):
        failure = g.choice(("(raise 'a)", "(raise 1)", '(error "no" 1)'))
        body = form(f"(if {{}} {failure} {{}})", g.term(BOOL, place), body)
    return form(f"(guard (e ({test} (note! e) {{}})) {{}})", g.term(type_, place), body)


@register(1, captures=True)
def handler(g, type_, place):
    return form(
        "(with-exception-handler (lambda (e) (if (eq? e 'ask) {} (raise e))) (lambda () {}))",
        g.term(ANY, place.share(3)),
        g.term(type_, place.share(2)),
    )


@register(10)
def reckless(g, type_, place):
    if type_ not in (ANY, UNIT) or not g.takes_risk():
        return None
    attempt = g.fill(*g.choice(operations.RECKLESS), place)
    return attempt if g.kind.captures and g.may_fail and g.chance(0.1) else g.attempt(attempt)


@register(4)
def ignored_failure(g, type_, place):
    """Nothing needs the value of an operation that may fail."""
    if not g.takes_risk():
        return None
    place = place.share(2)
    context = g.choice(
        (
            "(begin {} 'fine)",
            "(let ((unused {})) 'fine)",
            "(car (cons 'fine {}))",
            "(let-values (((used unused) (values 'fine {}))) used)",
            "(let again ((n (opaque 1)) (unused 0)) (if (= n 0) 'fine (again (- n 1) {})))",
            "(length (map (lambda (unused) {}) (opaque '(1 2))))",
        )
    )
    attempt = g.attempt(form(context, g.fill(*g.choice(operations.RECKLESS), place)))
    return form("(begin (note! {}) {})", attempt, g.term(type_, place))


@register(4, captures=True)
def irritant(g, type_, place):
    """A failed operation hands its operand to the handler, which may do anything with it."""
    if g.portable or not g.kind.irritants or type_ != ANY:
        return None
    variable, place = g.variable(ANY), place.share(2)
    return form(
        f"(let ((given {{}})) (guard (e (#t (let (({variable.name}"
        " (car (error-object-irritants e)))) {}))) (string-length given)))",
        g.term(g.choice((CELL, VectorOf(ANY), Function((ANY,), ANY))), place),
        g.term(ANY, place.within(variable)),
    )
