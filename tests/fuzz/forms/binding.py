"""Variables, branches and calls."""

from fuzz.forms.table import is_single, names_of, register, then
from fuzz.terms import (
    ANY,
    BOOL,
    FLOAT,
    INT,
    REAL,
    RECORD,
    STRING,
    UNIT,
    Function,
    Term,
    VectorOf,
    form,
    holes,
    simplest,
)


@register(8, inert=True)
def conditional(g, type_, place):
    place = place.share(3)
    test = g.term(g.choice((BOOL, BOOL, ANY)), place)
    if g.chance(0.3):
        test = form(g.choice(("(and {} {})", "(or {} {})")), test, g.term(BOOL, place))
    return form("(if {} {} {})", test, g.term(type_, place), g.term(type_, place))


@register(5, inert=True)
def dispatch(g, type_, place):
    """A test of a value's type, after which the value is used as such."""
    narrow, test = g.choice(
        (
            (INT, "(exact-integer? X)"),
            (FLOAT, "(and (real? X) (inexact? X))"),
            (REAL, "(real? X)"),
            (RECORD, "(point?@ X)"),
            (STRING, "(string? X)"),
            (VectorOf(ANY), "(vector? X)"),
        )
    )
    place, variable = place.share(3), g.variable(ANY)
    return form(
        f"(let (({variable.name} {{}})) (if {test.replace('X', variable.name)} {{}} {{}}))",
        g.term(ANY, place),
        g.term(type_, place.within(variable._replace(type=narrow))),
        g.term(type_, place.within(variable)),
    )


@register(12, inert=True)
def let(g, type_, place):
    variable = g.variable(g.type(), mutable=g.chance(0.4))
    value = g.term(variable.type, place.share(3))
    body = g.term(type_, place.within(variable)._replace(size=place.size * 2 // 3))
    if is_single(type_) and not place.inert and g.chance(0.5):
        body = form(f"(let ((result {{}})) (note! {variable.name}) result)", body)
    return form(f"(let (({variable.name} {{}})) {{}})", value, body)


@register(6)
def copy_then_assign(g, type_, place):
    variable, place = g.variable(g.data_type(), mutable=True), place.share(3)
    x, copy = variable.name, g.variable(variable.type)
    inside = place.within(variable, copy)
    shown = g.choice(
        (
            "(set! X {}) (note! COPY)",
            *2 * ["(let ((old X)) (note! (cons (begin (set! X {}) 0) old)))"],
            "(let ((old X)) (note! (cons old (begin (set! X {}) 0))))",
            "(let ((get (let ((old X)) (lambda () old)))) (set! X {}) (note! (get)))",
        )
    )
    shown = shown.replace("X", x).replace("COPY", copy.name)
    return form(
        f"(let* (({x} {{}}) ({copy.name} {x})) {shown} (note! {x}) {{}})",
        g.term(variable.type, place),
        # With the variable in scope, most new values would be the old one.
        g.term(variable.type, inside if g.chance(0.25) else place._replace(scope=())),
        g.term(type_, inside),
    )


@register(5)
def at_the_edge(g, type_, place):
    """A sum or a product that just stays a fixnum, or just does not."""
    variable = g.variable(INT)
    start = g.choice((2**60 - 1, 2**60 - 2, -(2**60), 2**59, 2**30))
    hidden = g.choice((f"(opaque {start})", f"(if (< first-program 0) 0 {start})"))
    operation = g.choice(
        ("(+ x 1)", "(+ x 2)", "(+ x x)", "(- x 1)", "(- x)", "(* x 2)", "(* x x)")
    )
    return form(
        f"(let* ((x {hidden}) ({variable.name} {operation})) (note! {variable.name}) {{}})",
        g.term(type_, place.within(variable).share(1)),
    )


@register(8, inert=True)
def local_procedure(g, type_, place):
    """One that the body is likely to call, perhaps curried."""
    signature = Function(g.function_type().params, type_)
    if g.chance(0.25):
        signature = Function((g.data_type(),), signature)
    pure, place = place.inert or g.chance(0.3), place.share(2)
    variable = g.variable(signature, "f", pure=pure)
    value = g.procedure(signature, place._replace(inert=pure))
    inside = place.within(variable)
    body = g.term(type_, inside)
    if call := not place.inert and g.call(UNIT, inside.share(3)):
        body = form("(begin {} {})", call, body)
    return form(f"(let () (define {variable.name} {{}}) {{}})", value, body)


@register(10)
def sequence(g, type_, place):
    return form("(begin {} {})", g.term(UNIT, place.share(3)), g.term(type_, place.share(2)))


@register(2)
def assign_procedure(g, type_, place):
    found = [each for each in place.scope if each.mutable and isinstance(each.type, Function)]
    if not found:
        return None
    variable, place = g.choice(found), place.share(2)
    value = g.procedure(variable.type, place, f"(if (tick!) {{}} {simplest(variable.type.result)})")
    return form(f"(begin (set! {variable.name} {{}}) {{}})", value, g.term(type_, place))


@register(3, inert=True)
def opaque(g, type_, place):
    return is_single(type_) and form("(opaque {})", g.term(type_, place.share(1)))


@register(4)
def apply_term(g, type_, place):
    signature = Function(g.function_type().params, type_)
    return form(
        f"({holes(len(signature.params) + 1)})", *g.operands((signature, *signature.params), place)
    )


@register(4, inert=True)
def receive(g, type_, place):
    results, place = g.values_type(), place.share(2)
    variables = [g.variable(part, mutable=g.chance(0.1)) for part in results.parts]
    names = names_of(variables)
    template = g.choice(
        (
            f"(let-values ((({names}) {{}})) {{}})",
            f"(call-with-values (lambda () {{}}) (lambda ({names}) {{}}))",
            f"(call-with-values (lambda () {{}}) (opaque (lambda ({names}) {{}})))",
        )
    )
    return form(template, g.term(results, place), g.term(type_, place.within(*variables)))


def _keys(g):
    """Enough of one type for a `case` to become a C `switch`."""
    keys = g.choice(("0 1 2 3 4 -1", "a b c d e f", "#\\a #\\b #\\x #\\0 #\\1 #\\2")).split()
    return g.random.sample(keys, len(keys))


@register(2)
def every_case(g, type_, place):
    keys = _keys(g)
    choice = f"(case key (({' '.join(keys[:2])}) 1) (({' '.join(keys[2:5])}) 2) (else 3))"
    statement = f"(for-each (lambda (key) (note! {choice})) (opaque '({' '.join(keys)} 1.5 ())))"
    return then(g, statement, type_, place)


@register(2, inert=True)
def case(g, type_, place):
    keys = _keys(g)
    place, subject = place.share(4), Term(f"(opaque '{g.choice(keys)})")
    return form(
        f"(case {{}} (({' '.join(keys[:2])}) {{}}) (({' '.join(keys[2:5])}) {{}}) (else {{}}))",
        subject if g.chance(0.7) else g.term(ANY, place),
        *[g.term(type_, place) for _ in range(3)],
    )


@register(4)
def early_use(g, type_, place):
    """A definition that may need a later one before that has its value."""
    if not g.takes_risk():
        return None
    is_early = g.choice(("#t", "#f", "(opaque #t)", "(opaque #f)"))
    use = g.choice(("late", "(get)", "((opaque get))", "(begin (set! late 2) 3)"))
    attempt = form(
        f"(let () (define (get) late) (define first (if {is_early} {use} 0))"
        " (define late {}) (note! first) (note! (get)))",
        g.term(ANY, place.share(4)),
    )
    return form(
        "(begin {} {})", g.attempt(attempt, "(note! 'failed)"), g.term(type_, place.share(2))
    )


@register(2)
def chained_comparison(g, type_, place):
    """Of the two comparisons in it, any may fail."""
    test = f"({g.choice(('<', '<=', '=', '>=', '>'))} 1 middle {g.random.randint(0, 2)})"
    loop = f"(do ((middle (opaque 0) (+ middle 1))) ((= middle 3)) (note! {test}))"
    return then(g, loop, type_, place)
