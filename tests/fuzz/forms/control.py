"""Continuations and the dynamic environment."""

from fuzz.forms.table import is_single, register
from fuzz.terms import ANY, BOOL, FLOAT, INT, UNIT, Jump, form


@register(3, captures=True)
def capture(g, type_, place):
    jump = g.variable(Jump(type_), "k")
    body = g.term(type_, place.within(jump).share(1))
    return type_ != UNIT and form(f"(call/cc (lambda ({jump.name}) {{}}))", body)


@register(3, captures=True)
def reenter(g, type_, place):
    """A continuation that stays callable after it has returned."""
    variable, place = g.variable(g.data_type(), mutable=g.chance(0.3)), place.share(3)
    jump, count = g.variable(Jump(variable.type), "k"), g.variable(INT, mutable=True)
    inside = place.within(variable, jump, count)
    return form(
        f"(let* (({jump.name} #f) ({count.name} 0)"
        f" ({variable.name} (call/cc (lambda (k) (set! {jump.name} k) {{}}))))"
        f" (set! {count.name} (+ {count.name} 1)) (note! {count.name})"
        f" {{}} (if (tick!) ({jump.name} {{}}) {{}}))",
        g.term(variable.type, place.share(2)),
        g.term(UNIT, inside),
        g.term(variable.type, inside.share(2)),
        g.term(type_, inside),
    )


@register(6, captures=True)
def throw(g, type_, place):
    jumps = [each for each in place.scope if isinstance(each.type, Jump)]
    if not jumps or not g.may_throw:
        return None
    jump, place = g.choice(jumps), place.share(3)
    return form(
        f"(if (and {{}} (tick!)) (call-with-values (lambda () {{}}) {jump.name}) {{}})",
        g.term(BOOL, place),
        g.term(jump.type.takes, place),
        g.term(type_, place),
    )


@register(5, captures=True)
def wind(g, type_, place):
    mark = g.random.randint(10, 99)
    return form(
        f"(dynamic-wind (lambda () (note! {mark})) (lambda () {{}}) (lambda () (note! -{mark})))",
        g.term(type_, place.share(1)),
    )


@register(1, captures=True)
def parameterize(g, type_, place):
    value, body = g.term(ANY, place.share(4)), g.term(type_, place.share(2))
    return form("(parameterize ((setting@ {})) {})", value, body)


@register(3, captures=True)
def reenter_builder(g, type_, place):
    """Returns again into the middle of a structure's making. The first result must not change."""
    place, item = place.share(3), g.choice((INT, FLOAT, ANY))
    build = g.choice(
        (
            "(let make ((n (opaque 3))) (if (= n 0) '()"
            " (let ((first (visit n))) (cons first (make (- n 1))))))",
            "(let make ((l (opaque '(3 2 1)))) (if (null? l) '()"
            " (let ((first (visit (car l)))) (cons first (make (cdr l))))))",
            "(map visit (opaque '(3 2 1)))",
            "(vector-map visit (opaque '#(3 2 1)))",
            "(let* ((a (visit 3)) (b (visit 2))) (vector a b (visit 1)))",
        )
    )
    mark = f"(= n {g.random.randint(1, 2)})"
    kept = g.choice(("k", "(lambda (value) (k value))"))
    capture = f"(call/cc (lambda (k) (set! again {kept}) given))"
    if g.chance(0.3):
        capture = f"(guard (e (#t e)) (raise {capture}))"
    visit = g.choice(("{}", "(opaque {})")).format(f"(lambda (n) (if {mark} {capture} n))")
    return form(
        f"(let* ((again #f) (results '()) (given {{}}) (visit {visit})"
        f" (result {build})) (set! results (cons result results))"
        " (if (null? (cdr results)) (again 'second)) (for-each note! results) {})",
        g.term(item, place),
        g.term(type_, place),
    )


@register(2, captures=True)
def early_exit(g, type_, place):
    """A continuation that only escapes from a loop, perhaps by way of a call that is not last."""
    place, element = place.share(3), g.variable(INT)
    x = element.name
    leave = f"(if (> {x} 1) (return {{}}))"
    loop = g.choice(
        (
            f"(for-each (lambda ({x}) {leave}) (opaque '(1 2 3)))",
            f"(do (({x} (opaque 0) (+ {x} 1))) ((= {x} 3)) {leave})",
            f"(let down (({x} (opaque 0))) {leave} (down (+ {x} 1)) (note! {x}))",
        )
    )
    return is_single(type_) and form(
        f"(call/cc (lambda (return) {loop} {{}}))",
        g.term(type_, place.within(element)),
        g.term(type_, place),
    )
