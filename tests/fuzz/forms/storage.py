"""Vectors and records that hold only flonums, or nearly so, and the roots that decide that."""

from fuzz.forms.table import register
from fuzz.terms import form

_FLONUMS = ("1.5", "-0.25", "1e-200", "3e100", "(if (< first-program 0) 1.0 2.5)")
_MAKERS = (
    "(make-vector 3 X)",
    "(vector X 0.5 X)",
    "(list->vector (list X 2.0 X))",
    "(vector-copy (make-vector 4 X) 1)",
    "(vector-map (lambda (x) (* x X)) (vector 1.0 2.0 4.0))",
)
# Each may make a web plain, or must work on a raw vector.
_USES = (
    "(vector-set! v 1 X)",
    "(vector-fill! v X 1 2)",
    "(vector-copy! v 1 w 0 2)",
    "(note! (vector->list v 1))",
    "(note! (vector-ref (if (< first-program 0) w v) 2))",
    "(note! (vector-ref (if (< first-program 0) v '#(1.0 2.0)) 1))",
    "(note! (vector-ref (if (< first-program 0) v (opaque w)) 1))",
    "(note! (equal? (list v) (list (if (< first-program 0) w (vector 1.5 1.5 1.5)))))",
    "(note! (equal? v '#(1.5 1.5 1.5)))",
    "(note! (vector-ref (vector-append v w) 4))",
    "(vector-set! v 0 7)",
    "(churn!)",
)


def _flonum(g):
    return g.choice(_FLONUMS)


def _filled(g, template):
    while "X" in template:
        template = template.replace("X", _flonum(g), 1)
    return template


@register(8)
def flonum_vectors(g, type_, place):
    if g.portable:  # Chez Scheme's procedures on vectors take no ranges.
        return None
    makers = [_filled(g, g.choice(_MAKERS)) for _ in range(2)]
    uses = [_filled(g, g.choice(_USES)) for _ in range(g.random.randint(1, 3))]
    uses.append("(write (list v w v))")
    return form(
        f"(let ((v {makers[0]}) (w {makers[1]})) {' '.join(uses)}"
        " (do ((i 0 (+ i 1))) ((= i 3)) (note! (vector-ref v i)) (note! (vector-ref w i))) {})",
        g.term(type_, place.share(2)),
    )


@register(3)
def signed_root(g, type_, place):
    """A root that is real only if the sign of its operand was inferred rightly."""
    if g.portable:
        return None

    def number(depth):
        if depth == 0:
            return g.choice(("x", "x", "y", "2.0", "0.0", "-0.0", "3", "1/2", "(car p)"))
        operator = g.choice(("+", "*", "*", "/", "-", "min", "abs", "square", "expt"))
        if operator in ("abs", "square"):
            return f"({operator} {number(depth - 1)})"
        if operator in ("expt", "/"):
            others = ("2", "3", "-1", "0.5") if operator == "expt" else ("y", "-0.0", "(abs y)")
            return f"({operator} {number(depth - 1)} {g.choice(others)})"
        return f"({operator} {number(depth - 1)} {number(g.random.randrange(depth))})"

    x, y = [g.choice(("-1.5", "2.5", "-0.0", "4.0")) for _ in range(2)]
    test = g.choice(("#t", "#t", "(> r 0)", "(not (< r 0.0))", "(>= r -2.0)", "(< r 1)"))
    return form(
        f"(let* ((x (if (< first-program 0) 1.0 {x})) (y (if (< first-program 0) 1.0 {y}))"
        f" (p (list x)) (r {number(g.choice((1, 2)))}))"
        f" (if (and (real? r) {test}) (probe ({g.choice(('sqrt', 'log'))} r) real?)) {{}})",
        g.term(type_, place.share(2)),
    )
